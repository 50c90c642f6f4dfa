// warplens: run
// The command line has glibc and libstdc++, and the page has WASI's C library and libc++. Both must print this.
#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <memory>
#include <string>
#include <vector>

int main(int count, char **) {
  int64_t large = INT64_C(1) << 40;
  printf("%d %" PRId64 " %ld %zu\n", count, large, large, SIZE_MAX); // prints: 1 1099511627776 1099511627776 18446744073709551615
  errno = 0;
  strtol("99999999999999999999", nullptr, 10);
  printf("%d\n", errno == ERANGE); // prints: 1

  std::vector<float> numbers{2.5f, -1, 0};
  std::sort(numbers.begin(), numbers.end());
  std::string text = "from " + std::to_string(numbers[0]) + " to " + std::to_string(int(std::stod("2.5")));
  puts(text.c_str()); // prints: from -1.000000 to 2
  auto first = std::make_shared<int>(7), second = first;
  first.reset();
  printf("%d %ld\n", *second, second.use_count()); // prints: 7 1
}
