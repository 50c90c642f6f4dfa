// The functions of the C library that take text apart, such as `strtok`, `sscanf` and `getopt`.
#pragma once

#include "host_c_library.h"

namespace __warplens::library {
inline size_t span_of(const char *text, const char *set, bool is_inside) {
  size_t length = 0;
  while (text[length] && bool(c_strchr(set, text[length])) == is_inside) length++;
  return length;
}
WARPLENS_C(size_t, strspn, (const char *text, const char *set)) { return span_of(text, set, true); }
WARPLENS_C(size_t, strcspn, (const char *text, const char *set)) { return span_of(text, set, false); }
WARPLENS_C(const char *, strpbrk, (const char *text, const char *set)) { return *(text += c_strcspn(text, set)) ? text : nullptr; }

WARPLENS_C(char *, strtok_r, (char *text, const char *separators, char **rest)) {
  if (!text) text = *rest;
  text += c_strspn(text, separators);
  *rest = text + c_strcspn(text, separators);
  if (**rest) *(*rest)++ = 0;
  return *text ? text : nullptr;
}
inline char *rest_of_tokens;
WARPLENS_C(char *, strtok, (char *text, const char *separators)) { return c_strtok_r(text, separators, &rest_of_tokens); }

// One conversion of `sscanf`.
struct Conversion {
  bool is_skipped;
  size_t width;
  // How many `l`s it has, or less than zero for `h`s.
  int longer;
  char letter;
  // What stands between the brackets of a `%[…]`.
  const char *set, *end_of_set;

  // From after the `%`.
  explicit Conversion(const char *&format) : is_skipped(*format == '*'), width(0), longer(0) {
    for (format += is_skipped; c_isdigit(*format); format++) width = 10 * width + digit_of(*format);
    for (; *format && c_strchr("hlLjzt", *format); format++) longer += *format == 'h' ? -1 : 1;
    if ((letter = *format)) set = ++format;
    if (!width) width = letter == 'c' ? 1 : SIZE_MAX;
    if (letter != '[') return;
    format += *format == '^';
    format += *format == ']';
    end_of_set = format += c_strcspn(format, "]");
    format += *format == ']';
  }

  bool admits(char c) const {
    if (letter != '[') return letter == 'c' || !c_isspace(c);
    bool is_listed = false, is_negated = *set == '^';
    for (const char *at = set + is_negated; at < end_of_set; at++) {
      char first = *at, last = at + 2 < end_of_set && at[1] == '-' ? *(at += 2) : first;
      is_listed |= first <= c && c <= last;
    }
    return is_listed != is_negated;
  }

  void put_integer(void *target, long long value) const {
    if (longer > 0) *(long long *)target = value;
    else if (longer == 0) *(int *)target = int(value);
    else if (longer == -1) *(short *)target = short(value);
    else *(char *)target = char(value);
  }

  // Gives how many characters it has taken. There is no target if it is skipped.
  size_t read(const char *text, void *target) const {
    if (letter == 's' || letter == 'c' || letter == '[') {
      size_t length = 0;
      while (length < width && text[length] && admits(text[length])) length++;
      if (target) __builtin_memcpy(target, text, length);
      if (target && length && letter != 'c') ((char *)target)[length] = 0;
      return length;
    }
    char field[128];
    const char *end;
    size_t length = c_strnlen(text, min(width, sizeof field - 1));
    ((char *)__builtin_memcpy(field, text, length))[length] = 0;
    if (c_strchr("aefg", c_tolower(letter))) {
      double value = c_strtod(field, &end);
      if (target && end > field) longer > 0 ? *(double *)target = value : *(float *)target = float(value);
    } else {
      int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;
      long long value = read_integer(field, &end, base, letter == 'd' || letter == 'i');
      if (target && end > field) put_integer(target, value);
    }
    return end - field;
  }
};

inline int scan(const char *start, const char *format, void **targets) {
  const char *text = start;
  int count = 0;
  auto skip_blanks = [&] { while (c_isspace(*text)) text++; };
  while (char wanted = *format++) {
    if (c_isspace(wanted)) {
      skip_blanks();
      continue;
    }
    if (wanted != '%' || *format == '%') {
      if (wanted == '%') format++, skip_blanks();
      if (*text != wanted) return *text || count ? count : EOF;
      text++;
      continue;
    }
    Conversion conversion(format);
    void *target = conversion.is_skipped ? nullptr : *targets++;
    if (conversion.letter == 'n') {
      if (target) conversion.put_integer(target, text - start);
      continue;
    }
    if (conversion.letter != 'c' && conversion.letter != '[') skip_blanks();
    size_t length = conversion.read(text, target);
    if (!length) return *text || count ? count : EOF;
    text += length, count += !conversion.is_skipped;
  }
  return count;
}

// `getopt` stops at the first argument that is no option, as POSIX has it.

inline char *option_value __asm__("optarg");
inline int next_argument __asm__("optind") = 1;
inline int prints_option_errors __asm__("opterr") = 1;
inline int bad_option __asm__("optopt");
// In an argument of several letters, those that were read.
inline int letters_read;

// A `struct option`.
struct LongOption {
  const char *name;
  enum { none, required, optional } value;
  int *flag, result;
};

inline int refuse_option(char **arguments, const char *letters, const char *argument, bool lacks_value) {
  if (*letters == ':') return lacks_value ? ':' : '?';
  if (prints_option_errors) printf("%s: %s in '%s'\n", arguments[0], lacks_value ? "an option lacks its value" : "unknown option", argument);
  return '?';
}

inline int read_long_option(int count, char **arguments, const char *letters, const LongOption *options, int *index) {
  char *argument = arguments[next_argument++], *name = argument + 2;
  size_t length = c_strcspn(name, "=");
  for (const LongOption *it = options; it->name; it++) {
    if (c_strlen(it->name) != length || c_memcmp((const Byte *)it->name, (const Byte *)name, length)) continue;
    if (name[length]) option_value = name + length + 1;
    else if (it->value == LongOption::required && next_argument < count) option_value = arguments[next_argument++];
    else if (it->value == LongOption::required) return refuse_option(arguments, letters, argument, true);
    if (index) *index = int(it - options);
    return it->flag ? (*it->flag = it->result, 0) : it->result;
  }
  return refuse_option(arguments, letters, argument, false);
}

WARPLENS_C(int, getopt_long, (int count, char **arguments, const char *letters, const LongOption *options, int *index)) {
  option_value = nullptr;
  if (next_argument == 0) next_argument = 1, letters_read = 0;
  char *argument = next_argument < count ? arguments[next_argument] : nullptr;
  if (!argument || argument[0] != '-' || !argument[1]) return -1;
  if (argument[1] == '-' && !argument[2]) return next_argument++, -1;
  if (argument[1] == '-' && options) return read_long_option(count, arguments, letters, options, index);

  char letter = argument[++letters_read], *rest = argument + letters_read + 1;
  const char *known = letter == ':' ? nullptr : (const char *)c_strchr(letters, letter);
  bool takes_value = known && known[1] == ':';
  if (takes_value || !*rest) next_argument++, letters_read = 0;
  if (takes_value && *rest) option_value = rest;
  bool needs_next = takes_value && !*rest && known[2] != ':';
  if (!known || (needs_next && next_argument == count)) return bad_option = letter, refuse_option(arguments, letters, argument, known);
  if (needs_next) option_value = arguments[next_argument++];
  return letter;
}
WARPLENS_C(int, getopt, (int count, char **arguments, const char *letters)) {
  return c_getopt_long(count, arguments, letters, nullptr, nullptr);
}
}

// The simulator runs no function with `...`. Pointers fit this one better than they fit the library's.
template <class... Targets> static WARPLENS_INLINE int sscanf(const char *text, const char *format, Targets *...targets) {
  void *all[] = {(void *)targets...};
  return __warplens::library::scan(text, format, all);
}
