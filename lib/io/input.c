#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/maths.h"
#include "io/files.h"

enum { CHUNK = 1 << 16 };

static size_t read_fully(int fd, void *bytes, size_t count) {
    size_t done = 0;
    errno = 0;
    while (done < count) {
        ssize_t got = read(fd, (char *)bytes + done, count - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return done;
}

static void close_input(void *input) {
    close(((trn_input *)input)->fd);
}

static trn_status remember(trn_job *job, const char *path) {
    trn_files *files = job->files;
    char **read = realloc(files->read, (size_t)(files->read_count + 1) * sizeof *read);
    if (read) {
        files->read = read;
        read[files->read_count] = strdup(path);
    }
    return read && read[files->read_count++] ? TRN_OK : trn_fail(job, "out of memory");
}

trn_status trn_input_open(trn_job *job, const char *path, trn_input **input) {
    trn_input *in;
    TRN_NEW(job, in, 1);
    *input = in;
    in->path = trn_is_standard(path) ? NULL : path;
    in->name = in->path ? path : "standard input";
    in->fd = in->path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    struct stat facts;
    if (in->fd < 0 || fstat(in->fd, &facts) != 0)
        return trn_bad_input(job, in, "cannot open it: %s", strerror(errno));
    if (S_ISDIR(facts.st_mode)) {
        close(in->fd);
        return trn_bad_input(job, in, "it is a folder; name a file");
    }
    in->seekable = S_ISREG(facts.st_mode);
    if (in->seekable) {
        in->start = lseek(in->fd, 0, SEEK_CUR);
        in->size = facts.st_size - in->start;
    }
    if (in->path && in->seekable) {
        // A pipe stays open, to be read to its end when the job commits.
        TRN_TRY(trn_defer(job, close_input, in));
        TRN_TRY(remember(job, path));
    }
    in->head_size = read_fully(in->fd, in->head, TRN_HEAD_SIZE);
    in->position = (int64_t)in->head_size;
    return errno && errno != EINTR ? trn_bad_input(job, in, "cannot read it: %s", strerror(errno)) : TRN_OK;
}

trn_status trn_input_spool(trn_job *job, trn_input *input) {
    if (input->seekable)
        return TRN_OK;
    trn_output *spool;
    uint8_t chunk[CHUNK];
    TRN_TRY(trn_temporary_file(job, &spool));
    TRN_TRY(trn_output_write(job, spool, input->head, input->head_size));
    input->size = input->position;
    for (size_t got; (got = read_fully(input->fd, chunk, sizeof chunk)) > 0; input->size += (int64_t)got)
        TRN_TRY(trn_output_write(job, spool, chunk, got));
    input->fd = spool->fd;
    input->seekable = true;
    return TRN_OK;
}

void trn_input_expect(trn_job *job, trn_input *input, int64_t size) {
    job->files->pipe_fd = input->fd;
    job->files->pipe_name = input->name;
    job->files->pipe_left = size - input->position;
}

size_t trn_input_peek(const trn_input *input, int64_t offset, void *bytes, size_t count) {
    size_t done = 0;
    while (done < count && offset >= 0 && offset < input->size) {
        ssize_t got = pread(input->fd, (char *)bytes + done, count - done, input->start + offset + (int64_t)done);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return done;
}

trn_status trn_input_cut_off(trn_job *job, const trn_input *input) {
    return trn_bad_input(job, input, "it is cut off before its end; %s",
                         input->path ? "copy or make it again" : "check the tool before this one");
}

static bool skip(int fd, int64_t count) {
    uint8_t chunk[CHUNK];
    for (; count > 0; count -= CHUNK) {
        size_t some = (size_t)trn_min(count, CHUNK);
        if (read_fully(fd, chunk, some) != some)
            return false;
    }
    return true;
}

trn_status trn_input_read(trn_job *job, trn_input *input, int64_t offset, void *bytes, size_t count) {
    if (input->seekable)
        return trn_input_peek(input, offset, bytes, count) == count ? TRN_OK : trn_input_cut_off(job, input);
    size_t known = (size_t)trn_clamp((int64_t)input->head_size - offset, 0, (int64_t)count);
    if (known > 0)
        memcpy(bytes, input->head + offset, known);
    if (known == count)
        return TRN_OK;
    int64_t gap = offset + (int64_t)known - input->position, rest = (int64_t)(count - known);
    if (gap < 0)
        return trn_bad_input(job, input, "it cannot be read twice from a pipe; save it as a file first");
    if (!skip(input->fd, gap) || read_fully(input->fd, (char *)bytes + known, (size_t)rest) != (size_t)rest)
        return trn_input_cut_off(job, input);
    input->position += gap + rest;
    if (job->files->pipe_fd == input->fd)
        job->files->pipe_left -= gap + rest;
    return TRN_OK;
}

trn_status trn_finish_pipe(trn_job *job) {
    trn_files *files = job->files;
    int64_t left = files->pipe_left;
    files->pipe_left = 0;
    return skip(files->pipe_fd, left) ? TRN_OK : trn_input_cut_off(job, &(trn_input){.name = files->pipe_name});
}

static void add_code_point(trn_text *text, uint32_t point) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[more] | point >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (uint8_t)(0x80 | (point >> 6 * (more - i) & 0x3f));
    trn_text_bytes(text, bytes, (size_t)more + 1);
}

static trn_text from_utf16(trn_job *job, const uint8_t *bytes, size_t size) {
    trn_text text = {.job = job};
    size_t high = bytes[0] == 0xff;
    uint32_t surrogate = 0;
    for (size_t i = 2; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (unit >> 10 == 0x36)
            surrogate = unit & 0x3ff;
        else
            add_code_point(&text, unit >> 10 == 0x37 ? 0x10000 + (surrogate << 10 | (unit & 0x3ff)) : unit);
    }
    trn_text_add(&text, "\n");
    return text;
}

trn_status trn_input_text(trn_job *job, trn_input *input, size_t limit, char **text) {
    TRN_TRY(trn_input_spool(job, input));
    size_t size = (size_t)input->size;
    if (size > limit)
        return trn_bad_input(job, input, "at %zu bytes it is too large to be the text expected here", size);
    char *bytes;
    TRN_NEW(job, bytes, size + 1);
    TRN_TRY(trn_input_read(job, input, 0, bytes, size));
    if (trn_input_is_utf16(input)) {
        trn_text converted = from_utf16(job, (uint8_t *)bytes, size);
        TRN_TRY(trn_text_status(&converted));
        bytes = converted.data;
        size = converted.length;
    }
    if (memchr(bytes, '\0', size))
        return trn_bad_input(job, input, "it is not a text file");
    char *to = *text = bytes;
    for (const char *from = bytes + (strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *from; from++) {
        if (strncmp(from, "\xc2\xa0", 2) == 0) { // a no-break space, as pasted from a web page
            *to++ = ' ';
            from++;
        } else if (strncmp(from, "\r\n", 2) != 0 && *from != 0x1a) {
            *to++ = (char)(*from == '\r' ? '\n' : *from);
        }
    }
    *to = '\0';
    return TRN_OK;
}

trn_status trn_read_text(trn_job *job, const char *path, size_t limit, char **text) {
    trn_input *input;
    TRN_TRY(trn_input_open(job, path, &input));
    return trn_input_text(job, input, limit, text);
}

const char *trn_extension(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}
