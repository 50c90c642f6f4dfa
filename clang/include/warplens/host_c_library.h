// The common functions of the C library, for the simulator to run on the host.
#pragma once

#include "primitives.h"
#include <errno.h>

// Each has a name of ours and the library's symbol. So it clashes with no declaration, and is emitted only if it is called.
#define WARPLENS_DEFINE(Result, name, parameters, symbol) \
  inline Result name parameters __asm__(symbol);          \
  inline Result name parameters
#define WARPLENS_C(Result, name, parameters) WARPLENS_DEFINE(Result, c_##name, parameters, #name)

namespace __warplens::library {
// Characters

WARPLENS_C(int, isdigit, (int c)) { return c >= '0' && c <= '9'; }
WARPLENS_C(int, isupper, (int c)) { return c >= 'A' && c <= 'Z'; }
WARPLENS_C(int, islower, (int c)) { return c >= 'a' && c <= 'z'; }
WARPLENS_C(int, isalpha, (int c)) { return c_isupper(c) || c_islower(c); }
WARPLENS_C(int, isalnum, (int c)) { return c_isalpha(c) || c_isdigit(c); }
WARPLENS_C(int, isspace, (int c)) { return c == ' ' || (c >= '\t' && c <= '\r'); }
WARPLENS_C(int, isprint, (int c)) { return c >= ' ' && c <= '~'; }
WARPLENS_C(int, ispunct, (int c)) { return c_isprint(c) && c != ' ' && !c_isalnum(c); }
WARPLENS_C(int, isxdigit, (int c)) { return c_isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }
WARPLENS_C(int, isblank, (int c)) { return c == ' ' || c == '\t'; }
WARPLENS_C(int, isgraph, (int c)) { return c_isprint(c) && c != ' '; }
WARPLENS_C(int, iscntrl, (int c)) { return c >= 0 && c <= 127 && !c_isprint(c); }
WARPLENS_C(int, tolower, (int c)) { return c_isupper(c) ? c - 'A' + 'a' : c; }
WARPLENS_C(int, toupper, (int c)) { return c_islower(c) ? c - 'a' + 'A' : c; }

// Strings

using Byte = unsigned char;

WARPLENS_C(size_t, strnlen, (const char *text, size_t most)) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}
WARPLENS_C(size_t, strlen, (const char *text)) { return c_strnlen(text, SIZE_MAX); }
WARPLENS_C(int, memcmp, (const Byte *a, const Byte *b, size_t bytes)) {
  for (size_t at = 0; at < bytes; at++)
    if (a[at] != b[at]) return a[at] - b[at];
  return 0;
}
WARPLENS_C(const void *, memchr, (const Byte *text, int wanted, size_t bytes)) {
  for (size_t at = 0; at < bytes; at++)
    if (text[at] == Byte(wanted)) return text + at;
  return nullptr;
}
inline int compare(const Byte *a, const Byte *b, size_t most, bool ignores_case) {
  for (size_t at = 0; at < most; at++) {
    int difference = ignores_case ? c_tolower(a[at]) - c_tolower(b[at]) : a[at] - b[at];
    if (difference || !a[at]) return difference;
  }
  return 0;
}
WARPLENS_C(int, strcmp, (const Byte *a, const Byte *b)) { return compare(a, b, SIZE_MAX, false); }
WARPLENS_C(int, strncmp, (const Byte *a, const Byte *b, size_t most)) { return compare(a, b, most, false); }
WARPLENS_C(int, strcasecmp, (const Byte *a, const Byte *b)) { return compare(a, b, SIZE_MAX, true); }
WARPLENS_C(int, strncasecmp, (const Byte *a, const Byte *b, size_t most)) { return compare(a, b, most, true); }
WARPLENS_C(char *, strcpy, (char *to, const char *from)) { return (char *)__builtin_memcpy(to, from, c_strlen(from) + 1); }
WARPLENS_C(char *, strncpy, (char *to, const char *from, size_t bytes)) {
  return (char *)__builtin_memcpy(__builtin_memset(to, 0, bytes), from, c_strnlen(from, bytes));
}
WARPLENS_C(char *, strncat, (char *to, const char *from, size_t most)) {
  size_t length = c_strnlen(from, most);
  ((char *)__builtin_memcpy(to + c_strlen(to), from, length))[length] = 0;
  return to;
}
WARPLENS_C(char *, strcat, (char *to, const char *from)) { return c_strncat(to, from, SIZE_MAX); }
WARPLENS_C(char *, strdup, (const char *text)) { return c_strcpy((char *)malloc(c_strlen(text) + 1), text); }
WARPLENS_C(const void *, strchr, (const char *text, int wanted)) { return c_memchr((const Byte *)text, wanted, c_strlen(text) + 1); }
WARPLENS_C(const char *, strrchr, (const char *text, int wanted)) {
  for (size_t end = c_strlen(text) + 1; end > 0; end--)
    if (text[end - 1] == char(wanted)) return text + end - 1;
  return nullptr;
}
WARPLENS_C(const Byte *, strstr, (const Byte *text, const Byte *part)) {
  for (size_t length = c_strlen((const char *)part); c_strncmp(text, part, length); text++)
    if (!*text) return nullptr;
  return text;
}

// Numbers

inline int error_number;
WARPLENS_C(int *, __errno_location, ()) { return &error_number; }
WARPLENS_C(const char *, strerror, (int error)) {
  return error == 0 ? "Success" : error == ERANGE ? "Numerical result out of range" : "Unknown error";
}
WARPLENS_C(div_t, div, (int x, int y)) { return {x / y, x % y}; }
WARPLENS_C(ldiv_t, ldiv, (long x, long y)) { return {x / y, x % y}; }
WARPLENS_C(long, labs, (long x)) { return x < 0 ? -x : x; }

inline int digit_of(char c) { return c_isdigit(c) ? c - '0' : c_isalpha(c) ? c_tolower(c) - 'a' + 10 : INT_MAX; }

// Skips blanks and a sign, and says whether that was a minus.
inline bool take_sign(const char *&text) {
  while (c_isspace(*text)) text++;
  return (*text == '-' || *text == '+') && *text++ == '-';
}

inline unsigned long long read_integer(const char *text, const char **end, int base, bool is_signed) {
  const char *at = text;
  bool is_negative = take_sign(at), is_too_large = false;
  if ((base == 0 || base == 16) && at[0] == '0' && c_tolower(at[1]) == 'x' && digit_of(at[2]) < 16) at += 2, base = 16;
  if (base == 0) base = *at == '0' ? 8 : 10;
  unsigned long long size = 0, most = is_signed ? 0ull + LLONG_MAX + is_negative : ULLONG_MAX;
  for (; digit_of(*at) < base; text = ++at) {
    is_too_large |= size > (most - digit_of(*at)) / base;
    size = size * base + digit_of(*at);
  }
  if (end) *end = text;
  if (is_too_large) return error_number = ERANGE, most;
  return is_negative ? -size : size;
}

// Newer glibc gives each of these a second symbol.
#define WARPLENS_READER(name, is_signed)                                                                                  \
  WARPLENS_C(long long, name, (const char *text, const char **end, int base)) { return read_integer(text, end, base, is_signed); } \
  WARPLENS_C(long long, __isoc23_##name, (const char *text, const char **end, int base)) { return c_##name(text, end, base); }
WARPLENS_READER(strtol, true)
WARPLENS_READER(strtoll, true)
WARPLENS_READER(strtoul, false)
WARPLENS_READER(strtoull, false)
#undef WARPLENS_READER
WARPLENS_C(long long, atoll, (const char *text)) { return c_strtoll(text, nullptr, 10); }
WARPLENS_C(long, atol, (const char *text)) { return c_atoll(text); }
WARPLENS_C(int, atoi, (const char *text)) { return int(c_atoll(text)); }

// Decimal only. It is exact for up to 15 digits and a power of ten of up to 22.
WARPLENS_C(double, strtod, (const char *text, const char **end)) {
  const char *at = text;
  bool is_negative = take_sign(at), has_point = false, has_digits = false;
  double digits = 0, exponent = 0;
  for (; c_isdigit(*at) || (*at == '.' && !has_point); at++) {
    if (*at == '.') has_point = true;
    else has_digits = true, digits = 10 * digits + digit_of(*at), exponent -= has_point;
  }
  if (has_digits && c_tolower(*at) == 'e' && c_isdigit(at[1 + (at[1] == '-' || at[1] == '+')])) exponent += c_strtoll(at + 1, &at, 10);
  if (end) *end = has_digits ? at : text;
  double size = exponent < 0 ? digits / __builtin_pow(10, -exponent) : digits * __builtin_pow(10, exponent);
  return is_negative ? -size : size;
}
WARPLENS_C(float, strtof, (const char *text, const char **end)) { return float(c_strtod(text, end)); }
WARPLENS_C(double, atof, (const char *text)) { return c_strtod(text, nullptr); }

// The additive generator of Linux, so that a program prints here what it prints there.
struct Generator {
  unsigned last[31], at;
  bool is_seeded;
};
inline Generator generator;

static WARPLENS_INLINE int next_random() {
  unsigned oldest = generator.at;
  generator.at = (oldest + 1) % 31;
  return (generator.last[(oldest + 3) % 31] += generator.last[oldest]) >> 1;
}
WARPLENS_C(void, srand, (unsigned seed)) {
  long long word = int(seed ? seed : 1);
  for (unsigned &each : generator.last) each = unsigned(word), word = (word * 16807 % INT_MAX + INT_MAX) % INT_MAX;
  generator.at = 0, generator.is_seeded = true;
  for (int discarded = 0; discarded < 310; discarded++) next_random();
}
WARPLENS_C(int, rand, ()) {
  if (!generator.is_seeded) c_srand(1);
  return next_random();
}
WARPLENS_C(void, srandom, (unsigned seed)) { c_srand(seed); }
WARPLENS_C(long, random, ()) { return c_rand(); }

inline unsigned long long state_of_48_bits;
WARPLENS_C(void, srand48, (long seed)) { state_of_48_bits = (0ull + unsigned(seed)) << 16 | 0x330e; }
WARPLENS_C(double, drand48, ()) {
  state_of_48_bits = (state_of_48_bits * 0x5deece66d + 11) % (1ull << 48);
  return state_of_48_bits / 0x1p48;
}

// The mathematical functions with two results. The simulator has the others.

#define WARPLENS_TWO_RESULTS(T, suffix)                                                                       \
  WARPLENS_C(void, sincos##suffix, (T x, T *sine, T *cosine)) { *sine = __builtin_sin(x), *cosine = __builtin_cos(x); } \
  WARPLENS_C(T, frexp##suffix, (T x, int *exponent)) {                                                        \
    *exponent = x != 0 && __builtin_isfinite(x) ? __builtin_ilogb(x) + 1 : 0;                                 \
    return __builtin_scalbn(x, -*exponent);                                                                   \
  }
WARPLENS_TWO_RESULTS(double, )
WARPLENS_TWO_RESULTS(float, f)
#undef WARPLENS_TWO_RESULTS

// Memory

WARPLENS_C(void *, calloc, (size_t count, size_t size)) {
  size_t bytes;
  return __builtin_mul_overflow(count, size, &bytes) ? nullptr : __builtin_memset(malloc(bytes), 0, bytes);
}
WARPLENS_C(void *, realloc, (void *old, size_t bytes)) {
  size_t kept = __warplens_describe(old, Fact::bytes_to_end);
  void *larger = __builtin_memcpy(malloc(bytes), old, kept < bytes ? kept : bytes);
  free(old);
  return larger;
}
// Every allocation is aligned to far more than anyone asks for.
WARPLENS_C(void *, aligned_alloc, (size_t, size_t bytes)) { return malloc(bytes); }
WARPLENS_C(int, posix_memalign, (void **pointer, size_t, size_t bytes)) {
  return *pointer = __warplens_allocate(Memory::heap, bytes, pointer), 0;
}
// No file can be opened, so every mapping is of fresh memory.
WARPLENS_C(void *, mmap, (void *, size_t bytes, int, int, int, long)) { return c_calloc(bytes, 1); }
WARPLENS_C(int, munmap, (void *address, size_t)) { return free(address), 0; }

// Shell's sort.
WARPLENS_C(void, qsort, (char *all, size_t count, size_t size, int (*order)(const void *, const void *))) {
  char *spare = (char *)malloc(size);
  for (size_t gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (size_t next = gap; next < count; next++)
      for (size_t at = next; at >= gap && order(all + (at - gap) * size, all + at * size) > 0; at -= gap) {
        __builtin_memcpy(spare, all + at * size, size);
        __builtin_memcpy(all + at * size, all + (at - gap) * size, size);
        __builtin_memcpy(all + (at - gap) * size, spare, size);
      }
  }
  free(spare);
}

WARPLENS_C(const void *, bsearch, (const void *key, const char *all, size_t count, size_t size, int (*order)(const void *, const void *))) {
  while (count > 0) {
    const char *middle = all + count / 2 * size;
    int side = order(key, middle);
    if (side == 0) return middle;
    if (side > 0) all = middle + size, count--;
    count /= 2;
  }
  return nullptr;
}

// Output. No file can be opened, so each is standard output or standard error.

WARPLENS_C(size_t, fwrite, (const void *text, size_t size, size_t count, FILE *)) { return __warplens_write(text, size * count), count; }
WARPLENS_C(int, fputs, (const char *text, FILE *)) { return printf("%s", text); }
WARPLENS_C(int, puts, (const char *text)) { return printf("%s\n", text); }
WARPLENS_C(int, putchar, (int c)) { return printf("%c", c), Byte(c); }
WARPLENS_C(int, fputc, (int c, FILE *)) { return c_putchar(c); }
WARPLENS_C(int, putc, (int c, FILE *)) { return c_putchar(c); }
WARPLENS_C(void, perror, (const char *text)) {
  if (text && *text) printf("%s: ", text);
  c_puts(c_strerror(error_number));
}
WARPLENS_C(int, fflush, (FILE *)) { return 0; }
WARPLENS_C(int, setvbuf, (FILE *, char *, int, size_t)) { return 0; }
WARPLENS_C(void, setbuf, (FILE *, char *)) {}

// Time and the process. Every run starts at the same moment, with no environment.

constexpr long long second = 1000000000;
inline long long slept;
inline long long now() { return 1700000000 * second + __warplens_clock() + slept; }

WARPLENS_C(time_t, time, (time_t *also)) { return also ? *also = now() / second : now() / second; }
WARPLENS_C(double, difftime, (time_t end, time_t start)) { return double(end - start); }
WARPLENS_C(clock_t, clock, ()) { return __warplens_clock() / (second / CLOCKS_PER_SEC); }
WARPLENS_C(int, clock_gettime, (int, timespec *time)) {
  long long moment = now();
  return time->tv_sec = moment / second, time->tv_nsec = moment % second, 0;
}
WARPLENS_C(int, gettimeofday, (timeval *time, void *)) {
  long long moment = now();
  return time->tv_sec = moment / second, time->tv_usec = moment % second / 1000, 0;
}
WARPLENS_C(int, nanosleep, (const timespec *span, timespec *)) { return slept += span->tv_sec * second + span->tv_nsec, 0; }
WARPLENS_C(int, usleep, (unsigned microseconds)) { return slept += microseconds * 1000ll, 0; }
WARPLENS_C(unsigned, sleep, (unsigned seconds)) { return slept += seconds * second, 0; }
WARPLENS_C(char *, getenv, (const char *)) { return nullptr; }
// The first five fields of a `utsname`.
WARPLENS_C(int, uname, (char (*fields)[65])) {
  for (int field = 0; field < 5; field++) c_strcpy(fields[field], "Warplens");
  return 0;
}
WARPLENS_C(void, abort, ()) { __builtin_trap(); }
}
