// A tool's life: settings, signals, messages, the progress bar and the exit status.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/settings.h"
#include "core/machine.h"

typedef struct {
    const invocation *call;
    const char *task;
    double task_began, last_drawn;
    bool bar_shown;
} reporter;

// Global, because a signal handler can reach nothing else.
static trn_files files;

static void on_signal(int number) {
    if (files.committing) {
        files.put_off = number;
        return;
    }
    trn_files_abandon(&files); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only unlinks
    signal(number, SIG_DFL);
    raise(number);
}

static void on_exit_call(void) {
    trn_files_abandon(&files);
}

static void catch_endings(void) {
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    for (int i = 0; i < TRN_COUNT(endings); i++)
        if (signal(endings[i], on_signal) == SIG_IGN && endings[i] != SIGPIPE)
            signal(endings[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a file that grows past its limit is then an error like a full disk
    atexit(on_exit_call);     // OpenMP exits when it cannot start a thread
}

// Names in a message come from users and files, and must not break its one line or drive the terminal.
static void say(reporter *report, const char *text) {
    char line[sizeof report->call->job->error];
    trn_copy_text(line, sizeof line, text);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    fprintf(stderr, "%s%s: %s\n", report->bar_shown ? "\r\033[K" : "", report->call->tool->name, line);
    report->bar_shown = false;
}

static void on_note(void *listener, trn_note_kind kind, const char *text) {
    reporter *report = listener;
    if (kind == TRN_WARNING ? !report->call->shared.quiet : report->call->shared.verbose)
        say(report, text);
}

static void on_progress(void *listener, const char *task, double done) {
    enum { WIDTH = 30 };
    reporter *report = listener;
    double now = trn_seconds();
    if (task != report->task) {
        report->task = task;
        report->task_began = now;
    }
    if (now - report->task_began < 0.5 || now - report->last_drawn < 0.1 || done <= 0)
        return;
    int filled = (int)(fmin(done, 1) * WIDTH),
        left = (int)fmin(ceil((now - report->task_began) * (1 - done) / done), 1e6);
    fprintf(stderr, "\r%s: %s [%.*s%*s] %3.0f%%, %d:%02d left\033[K", report->call->tool->name, task, filled,
            "##############################", WIDTH - filled, "", 100 * done, left / 60, left % 60);
    report->last_drawn = now;
    report->bar_shown = true;
}

static trn_status cap_isa(trn_job *job) {
    const char *name = getenv("TERRANE_ISA");
    if (!name || !*name)
        return TRN_OK;
    int cap = trn_choice_index("base|avx2|avx512", name);
    if (cap < 0)
        return trn_misuse(job, "TERRANE_ISA is '%s'; set it to base, avx2 or avx512", name);
    job->isa = (trn_isa)trn_min(job->isa, cap);
    return TRN_OK;
}

static void add_make_name(trn_text *rules, const char *path) {
    for (; *path; path++)
        trn_text_add(rules, "%s%c",
                     *path == '$'                ? "$"
                     : strchr(" \t#:*?[", *path) ? "\\"
                                                 : "",
                     *path == '\n' ? '?' : *path);
}

// As a compiler's -MP does, each input gets an empty rule, so that Make goes on when one is removed.
static trn_status write_deps(const invocation *call) {
    trn_text rules = {.job = call->job}, inputs = {.job = call->job};
    for (const trn_pending *output = files.first; output; output = output->next) {
        trn_text_add(&rules, "%s", rules.length ? " " : "");
        add_make_name(&rules, output->final);
    }
    if (!files.first)
        add_make_name(&rules, call->shared.deps);
    trn_text_add(&rules, ":");
    for (int i = 0; i < files.read_count; i++) {
        if (i > 0 && strcmp(files.read[i], files.read[i - 1]) == 0)
            continue;
        trn_text_add(&rules, " ");
        add_make_name(&rules, files.read[i]);
        add_make_name(&inputs, files.read[i]);
        trn_text_add(&inputs, ":\n");
    }
    trn_text_add(&rules, "\n%s", trn_text_string(&inputs));
    TRN_TRY(trn_text_status(&inputs));
    return trn_write_text(call->job, call->shared.deps, &rules);
}

static trn_status run(invocation *call) {
    trn_job *job = call->job;
    const shared_settings *shared = &call->shared;
    if ((call->tool->uses & USES_INPUT) && !(call->tool->uses & INPUT_OPTIONAL) && shared->inputs.count == 0 &&
        isatty(STDIN_FILENO)) {
        trn_text usage = {.job = job};
        print_usage(call->tool, &usage);
        fputs(trn_text_string(&usage), stderr);
        return trn_misuse(job, "there is no input; name a file or pipe one in, and see %s -h", call->tool->name);
    }
    if (shared->threads != TRN_AUTO)
        job->threads = (int)shared->threads;
    if (!shared->quiet && isatty(STDERR_FILENO))
        job->on_progress = on_progress;
    double began = trn_seconds();
    if ((call->tool->uses & (USES_OUTPUT | CHECKS_OUTPUT_ITSELF)) == USES_OUTPUT)
        TRN_TRY(check_output(call, "tif"));
    TRN_TRY(call->tool->run(call));
    if (shared->deps)
        TRN_TRY(write_deps(call));
    TRN_TRY(trn_files_commit(job));
    trn_note(job, TRN_DETAIL, "done in %.2f s on %d thread%s, %s", trn_seconds() - began, job->threads,
             job->threads > 1 ? "s" : "", trn_isa_name(job->isa));
    return TRN_OK;
}

static trn_status act(invocation *call, int argc, char **argv) {
    action wanted;
    trn_text text = {.job = call->job};
    TRN_TRY(cap_isa(call->job));
    TRN_TRY(parse_command_line(call, argc, argv, &wanted));
    if (call->tool->resolve && wanted == RUN)
        call->tool->resolve(call->own);
    if (wanted == RUN)
        return run(call);
    if (wanted == PRINT_HELP)
        print_help(call, &text);
    else if (wanted == PRINT_PARAMS)
        TRN_TRY(print_params(call, &text));
    else
        trn_text_add(&text, "%s (Terrane) %s, %s\n", call->tool->name, TRN_VERSION, trn_isa_name(call->job->isa));
    return trn_write_text(call->job, NULL, &text);
}

int tool_main(const tool *self, int argc, char **argv) {
    trn_job job;
    invocation call;
    reporter report = {.call = &call};
    trn_job_begin(&job);
    job.files = &files;
    job.listener = &report;
    job.on_note = on_note;
    catch_endings();
    trn_status status = begin_invocation(&job, self, &call);
    if (status == TRN_OK)
        status = act(&call, argc, argv);
    if (status == TRN_OK && close(STDOUT_FILENO) != 0 && errno != EBADF)
        status = trn_fail(&job, "standard output: cannot write: %s", strerror(errno));
    if (status != TRN_OK)
        say(&report, job.error);
    else if (report.bar_shown)
        fputs("\r\033[K", stderr);
    trn_job_end(&job);
    trn_files_end(&files);
    return (int)status;
}
