// Every *.simd.c is compiled once per instruction set and exports one table of kernels. Plain code picks among them.
// A function that one such file has for others is declared with TRN_PER_ISA, which gives each copy its own symbol.
#ifndef TRN_SIMD_DISPATCH_H
#define TRN_SIMD_DISPATCH_H

#include "core/job.h"

#define TRN_DECLARE_KERNELS(table) extern const table table##_base, table##_avx2, table##_avx512

#if defined(TRN_ONLY_avx512)
#define TRN_PICK(job, table) ((void)(job), &table##_avx512)
#elif defined(TRN_ONLY_avx2)
#define TRN_PICK(job, table) ((void)(job), &table##_avx2)
#elif defined(__x86_64__) && !defined(TRN_ONLY_base)
#define TRN_PICK(job, table) \
    ((job)->isa == TRN_AVX512 ? &table##_avx512 : (job)->isa == TRN_AVX2 ? &table##_avx2 : &table##_base)
#else
#define TRN_PICK(job, table) ((void)(job), &table##_base)
#endif

#if defined(TRN_ISA_avx512)
#define TRN_DEFINE_KERNELS(table) const table table##_avx512
#define TRN_PER_ISA(function) __asm__(#function "_avx512")
#elif defined(TRN_ISA_avx2)
#define TRN_DEFINE_KERNELS(table) const table table##_avx2
#define TRN_PER_ISA(function) __asm__(#function "_avx2")
#else
#define TRN_DEFINE_KERNELS(table) const table table##_base
#define TRN_PER_ISA(function) __asm__(#function "_base")
#endif

// The widest vector. Rows that kernels read in whole vectors are padded to a multiple of it.
enum { TRN_MAX_LANES = 16 };

#endif
