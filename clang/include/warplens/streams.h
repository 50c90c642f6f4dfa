// The streams of `char`, on top of `snprintf`. The C++ library keeps its own outside its headers, with their locales.
//
// The terminal can be written, and strings read and written. A use of the terminal's input or of a file stops the run.
#pragma once

#include "primitives.h"
#include <ctype.h>
#include <ios>
#include <stdio.h>
#include <string>
#include <string_view>

namespace __warplens {
// What `std::ios` has. The flags and the manipulators that set them are the library's.
class StreamState {
public:
  using Flags = std::ios_base::fmtflags;
  // Programs name these through a stream's class too.
#define WARPLENS_CONSTANT(name) static constexpr auto name = std::ios_base::name;
  WARPLENS_CONSTANT(in) WARPLENS_CONSTANT(out) WARPLENS_CONSTANT(app) WARPLENS_CONSTANT(ate) WARPLENS_CONSTANT(trunc)
  WARPLENS_CONSTANT(binary) WARPLENS_CONSTANT(beg) WARPLENS_CONSTANT(cur) WARPLENS_CONSTANT(end)
#undef WARPLENS_CONSTANT

  Flags flags() const { return flags_; }
  Flags flags(Flags all) { return exchange(flags_, all); }
  Flags setf(Flags some) { return flags(flags_ | some); }
  Flags setf(Flags some, Flags field) { return flags((flags_ & ~field) | (some & field)); }
  void unsetf(Flags some) { flags_ &= ~some; }
  std::streamsize precision() const { return precision_; }
  std::streamsize precision(std::streamsize digits) { return exchange(precision_, digits); }
  std::streamsize width() const { return width_; }
  std::streamsize width(std::streamsize characters) { return exchange(width_, characters); }
  char fill() const { return fill_; }
  char fill(char filler) { return exchange(fill_, filler); }

  // Only a read can fail.
  bool good() const { return !has_failed_ && !has_ended_; }
  bool fail() const { return has_failed_; }
  bool eof() const { return has_ended_; }
  bool bad() const { return false; }
  bool operator!() const { return has_failed_; }
  explicit operator bool() const { return !has_failed_; }
  void clear() { has_failed_ = has_ended_ = false; }

  // <chrono> hands a stream's locale to another.
  struct Locale {};
  Locale getloc() const { return {}; }
  void imbue(Locale) {}
  void tie(void *) {}

protected:
  bool has(Flags some) const { return (flags_ & some) == some; }
  void apply(std::ios_base &(*manipulator)(std::ios_base &));

private:
  template <class> friend class Input;
  template <class T> static T exchange(T &place, T value) {
    T old = place;
    place = value;
    return old;
  }

  Flags flags_ = std::ios_base::dec | std::ios_base::skipws;
  std::streamsize precision_ = 6, width_ = 0;
  char fill_ = ' ';
  bool has_failed_ = false, has_ended_ = false;
};

extern "C" void a_manipulator_of_streams_that_is_not_modelled();

inline void StreamState::apply(std::ios_base &(*manipulator)(std::ios_base &)) {
  using Base = std::ios_base;
#define WARPLENS_CHOICE(name, field) \
  if (manipulator == std::name) return void(setf(Base::name, Base::field));
#define WARPLENS_SWITCH(name) \
  WARPLENS_CHOICE(name, name) \
  if (manipulator == std::no##name) return unsetf(Base::name);
  WARPLENS_CHOICE(fixed, floatfield)
  WARPLENS_CHOICE(scientific, floatfield)
  WARPLENS_CHOICE(dec, basefield)
  WARPLENS_CHOICE(hex, basefield)
  WARPLENS_CHOICE(oct, basefield)
  WARPLENS_CHOICE(left, adjustfield)
  WARPLENS_CHOICE(right, adjustfield)
  WARPLENS_CHOICE(internal, adjustfield)
  WARPLENS_SWITCH(boolalpha)
  WARPLENS_SWITCH(showbase)
  WARPLENS_SWITCH(showpoint)
  WARPLENS_SWITCH(showpos)
  WARPLENS_SWITCH(uppercase)
  WARPLENS_SWITCH(unitbuf)
#undef WARPLENS_SWITCH
#undef WARPLENS_CHOICE
  if (manipulator == std::defaultfloat) return unsetf(Base::floatfield);
  a_manipulator_of_streams_that_is_not_modelled();
}

// What the functions of <iomanip> give.
struct Setting {
  void (*apply)(StreamState &, int);
  int value;
};

extern "C" [[noreturn]] void __warplens_read_input();

// The members of an input stream. `Stream` is what derives from it.
template <class Stream> class Input {
public:
  int peek() {
    if (!source_) __warplens_read_input();
    if (position_ < source_->size() && !self().has_failed_) return (unsigned char)(*source_)[position_];
    return self().has_ended_ |= !self().has_failed_, EOF;
  }
  int get() {
    int c = peek();
    return position_ += c != EOF, need(c != EOF), c;
  }
  Stream &get(char &c) {
    if (int found = get(); found != EOF) c = char(found);
    return self();
  }
  Stream &ignore(std::streamsize count = 1, int last = EOF) {
    while (count-- > 0 && peek() != EOF && get() != last) {}
    return self();
  }
  Stream &read_line(std::string &line, char end) {
    if (self().good()) line.clear();
    need(peek() != EOF);
    for (int c; peek() != EOF && (c = get()) != (unsigned char)end;) line += char(c);
    return self();
  }
  Stream &skip_blanks() {
    while (isspace(peek())) position_++;
    return self();
  }

  Stream &operator>>(std::basic_istream<char> &(*)(std::basic_istream<char> &)) { return skip_blanks(); }
  Stream &operator>>(std::ios_base &(*manipulator)(std::ios_base &)) { return self().apply(manipulator), self(); }
  Stream &operator>>(char &c) { return skip_blanks().get(c); }
  Stream &operator>>(std::string &word) {
    if (skip_blanks().peek() == EOF) return need(false);
    for (word.clear(); peek() != EOF && !isspace(peek());) word += char(get());
    return self();
  }
  Stream &operator>>(char *word) {
    std::string found;
    if (*this >> found) __builtin_memcpy(word, found.c_str(), found.size() + 1);
    return self();
  }
  template <Number T> Stream &operator>>(T &number) {
    if (skip_blanks().peek() == EOF) return need(false);
    char *start = (char *)source_->c_str() + position_, *end;
    int base = self().has(std::ios_base::hex) ? 16 : self().has(std::ios_base::oct) ? 8 : 10;
    if constexpr (Floating<T>) number = T(strtod(start, &end));
    else number = T(strtoull(start, &end, base));
    position_ += end - start;
    return peek(), need(end > start);
  }

  // These are for files.
  Stream &read(char *, std::streamsize);
  Stream &getline(char *, std::streamsize, char = '\n');
  Stream &seekg(std::streamoff, std::ios_base::seekdir = std::ios_base::beg);
  std::streamoff tellg();
  std::streamsize gcount() const;

protected:
  void read_from(const std::string &text) { source_ = &text, position_ = 0; }

private:
  Stream &self() { return static_cast<Stream &>(*this); }
  Stream &need(bool has_worked) { return self().has_failed_ |= !has_worked, self(); }

  // Null for the terminal and for files.
  const std::string *source_ = nullptr;
  size_t position_ = 0;
};

struct File {
  void open(std::string_view, std::ios_base::openmode = {});
  bool is_open() const;
  void close();
};
}

namespace std {
template <> class basic_ostream<char> : public __warplens::StreamState {
public:
  constexpr basic_ostream() = default;
  basic_ostream(const basic_ostream &) = delete;

  ostream &write(const char *text, streamsize length) {
    if (append_) append_(*this, text, length);
    else __warplens_write(text, length);
    return *this;
  }
  ostream &put(char c) { return write(&c, 1); }
  ostream &flush() { return *this; }

  ostream &operator<<(ostream &(*manipulator)(ostream &)) { return manipulator(*this); }
  ostream &operator<<(ios_base &(*manipulator)(ios_base &)) { return apply(manipulator), *this; }
  ostream &operator<<(__warplens::Setting setting) { return setting.apply(*this, setting.value), *this; }

  ostream &operator<<(const char *text) { return field(text, __builtin_strlen(text)); }
  ostream &operator<<(const unsigned char *text) { return *this << (const char *)text; }
  ostream &operator<<(const string &text) { return field(text.data(), text.size()); }
  ostream &operator<<(string_view text) { return field(text.data(), text.size()); }
  ostream &operator<<(char c) { return field(&c, 1); }
  ostream &operator<<(signed char c) { return *this << char(c); }
  ostream &operator<<(unsigned char c) { return *this << char(c); }
  ostream &operator<<(bool truth) { return has(ios_base::boolalpha) ? *this << (truth ? "true" : "false") : *this << int(truth); }
  ostream &operator<<(const void *address) { return address ? number("%p", address) : *this << '0'; }
  ostream &operator<<(nullptr_t) { return *this << "nullptr"; }

#define WARPLENS_INTEGER(T)                                                                    \
  ostream &operator<<(T value) { return is_decimal() ? decimal(value) : *this << (unsigned T)value; } \
  ostream &operator<<(unsigned T value) { return natural(value); }
  WARPLENS_INTEGER(short)
  WARPLENS_INTEGER(int)
  WARPLENS_INTEGER(long)
  WARPLENS_INTEGER(long long)
#undef WARPLENS_INTEGER

  ostream &operator<<(float value) { return *this << double(value); }
  ostream &operator<<(long double value) { return *this << double(value); }
  ostream &operator<<(double value) {
    char format[8] = "%", *last = format + 1;
    if (has(ios_base::showpos)) *last++ = '+';
    if (has(ios_base::showpoint)) *last++ = '#';
    *last++ = '.', *last++ = '*';
    *last = has(ios_base::fixed) ? 'f' : (has(ios_base::scientific) ? "eE" : "gG")[has(ios_base::uppercase)];
    return number(format, int(precision()), value);
  }

protected:
  // Null for the terminal.
  void (*append_)(ostream &, const char *, size_t) = nullptr;

private:
  bool is_decimal() const { return !has(ios_base::hex) && !has(ios_base::oct); }
  ostream &decimal(long long value) { return number(has(ios_base::showpos) ? "%+lld" : "%lld", value); }
  ostream &natural(unsigned long long value) {
    if (is_decimal()) return number("%llu", value);
    bool has_base = has(ios_base::showbase) && value != 0;
    if (has(ios_base::oct)) return number(has_base ? "0%llo" : "%llo", value);
    return number(has(ios_base::uppercase) ? (has_base ? "0X%llX" : "%llX") : (has_base ? "0x%llx" : "%llx"), value);
  }

  template <class... Values> ostream &number(const char *format, Values... values) {
    // Room for the largest double, with the most decimals that `printf` gives.
    char text[600];
    int length = snprintf(text, sizeof text, format, values...);
    int prefix = text[0] == '-' || text[0] == '+' ? 1 : text[1] == 'x' || text[1] == 'X' ? 2 : 0;
    return field(text, length, has(ios_base::internal) ? prefix : 0);
  }

  // The padding comes after so many characters, unless the field is set to the left.
  ostream &field(const char *text, streamsize length, streamsize before = 0) {
    streamsize padding = width(0) - length;
    if (padding <= 0) return write(text, length);
    if (has(ios_base::left)) before = length;
    write(text, before);
    while (padding-- > 0) put(fill());
    return write(text + before, length - before);
  }
};

// For a stream that is a temporary, and a type of the user's.
template <class Stream, class T>
  requires(__is_class(Stream) && __is_base_of(ostream, Stream) && __is_class(T))
Stream &&operator<<(Stream &&stream, const T &value) requires(!requires { stream.operator<<(value); }) {
  return stream << value, static_cast<Stream &&>(stream);
}

inline ostream &endl(ostream &stream) { return stream.put('\n'); }
inline ostream &ends(ostream &stream) { return stream.put(0); }
inline ostream &flush(ostream &stream) { return stream; }

inline __warplens::Setting setw(int width) { return {[](__warplens::StreamState &it, int value) { it.width(value); }, width}; }
inline __warplens::Setting setfill(char filler) { return {[](__warplens::StreamState &it, int value) { it.fill(char(value)); }, filler}; }
inline __warplens::Setting setprecision(int digits) {
  return {[](__warplens::StreamState &it, int value) { it.precision(value); }, digits};
}
inline __warplens::Setting setiosflags(ios_base::fmtflags flags) {
  return {[](__warplens::StreamState &it, int value) { it.setf(ios_base::fmtflags(value)); }, int(flags)};
}
inline __warplens::Setting resetiosflags(ios_base::fmtflags flags) {
  return {[](__warplens::StreamState &it, int value) { it.unsetf(ios_base::fmtflags(value)); }, int(flags)};
}
inline __warplens::Setting setbase(int base) {
  return {[](__warplens::StreamState &it, int value) { it.setf(ios_base::fmtflags(value), ios_base::basefield); },
          int(base == 16 ? ios_base::hex : base == 8 ? ios_base::oct : ios_base::dec)};
}

#ifdef __GLIBCXX__
// The library's own asks the stream for its locale.
template <size_t> class bitset;
template <size_t size> ostream &operator<<(ostream &stream, const bitset<size> &bits) { return stream << bits.to_string(); }
#endif

template <> class basic_ostringstream<char> : public ostream {
public:
  basic_ostringstream() {
    append_ = [](ostream &self, const char *text, size_t length) { static_cast<ostringstream &>(self).write_at_position(text, length); };
  }
  explicit basic_ostringstream(const string &text) : basic_ostringstream() { str(text); }

  string str() const { return text_; }
  void str(const string &text) { text_ = text, position_ = 0; }

protected:
  string text_;

private:
  void write_at_position(const char *text, size_t length) {
    text_.replace(position_, length, text, length);
    position_ += length;
  }

  size_t position_ = 0;
};

#ifdef __GLIBCXX__
// The library's own writes the unit into the stream's buffer.
namespace chrono {
template <class, class> class duration;
}
template <class Count, class Period> ostream &operator<<(ostream &stream, const chrono::duration<Count, Period> &time) {
  constexpr struct { long seconds, parts; const char *name; } units[] = {
      {1, 1000000000, "ns"}, {1, 1000000, "us"}, {1, 1000, "ms"}, {1, 1, "s"}, {60, 1, "min"}, {3600, 1, "h"}, {86400, 1, "d"}};
  ostringstream text;
  text.flags(stream.flags()), text.precision(stream.precision());
  text << +time.count();
  for (auto unit : units)
    if (unit.seconds == Period::num && unit.parts == Period::den) return stream << text.str() + unit.name;
  text << '[' << Period::num;
  if (Period::den != 1) text << '/' << Period::den;
  return stream << text.str() + "]s";
}
#endif

template <> class basic_istream<char> : public __warplens::StreamState, public __warplens::Input<istream> {};

template <> class basic_istringstream<char> : public istream {
public:
  explicit basic_istringstream(const string &text = {}) { str(text); }
  basic_istringstream(const basic_istringstream &) = delete;

  string str() const { return text_; }
  void str(const string &text) { read_from(text_ = text); }

private:
  string text_;
};

template <> class basic_stringstream<char> : public ostringstream, public __warplens::Input<stringstream> {
public:
  basic_stringstream() { str({}); }
  explicit basic_stringstream(const string &text) { str(text); }

  string str() const { return text_; }
  void str(const string &text) { ostringstream::str(text), read_from(text_); }
};

#define WARPLENS_FILE(name, ...)                                          \
  template <> class name<char> : public __warplens::File, __VA_ARGS__ {   \
  public:                                                                 \
    name();                                                               \
    explicit name(string_view, ios_base::openmode = {});                  \
  };
WARPLENS_FILE(basic_ifstream, public istream)
WARPLENS_FILE(basic_ofstream, public ostream)
WARPLENS_FILE(basic_fstream, public ostream, public __warplens::Input<fstream>)
#undef WARPLENS_FILE

// Not templates, so that they go before the library's.
inline istream &getline(istream &stream, string &line, char end = '\n') { return stream.read_line(line, end); }
inline stringstream &getline(stringstream &stream, string &line, char end = '\n') { return stream.read_line(line, end); }
inline istream &operator>>(istream &stream, string &word) { return stream.operator>>(word); }
inline istream &ws(istream &stream) { return stream.skip_blanks(); }

inline constinit ostream cout, cerr, clog;
inline constinit istream cin;
}
