// warplens: run
#include <cstdio>
#include <chrono>
#include <getopt.h>
#include <iostream>
#include <sstream>

int main(int count, char **arguments) {
  int size, used;
  unsigned char byte;
  long long big;
  float rate;
  double exact;
  char word[8], rest[8], letter;
  int found = std::sscanf(" 12x-3 0.5, 1e3 abcdef;z ff", "%dx%lld %f,%lf %3s%[^;];%c%n %hhx", &size, &big, &rate, &exact, word, rest, &letter, &used, &byte);
  printf("%d: %d %lld %g %g %s %s %c %d %d\n", found, size, big, rate, exact, word, rest, letter, used, byte); // prints: 8: 12 -3 0.5 1000 abc def z 24 255
  printf("%d %d %d\n", sscanf("", "%d", &size), sscanf("x", "%d", &size), sscanf("1 2 %", "%*d %d %%%d", &size, &used)); // prints: -1 0 1

  char line[] = ",a, bc,,d";
  for (char *token = strtok(line, ", "); token; token = strtok(nullptr, ", ")) printf("[%s]", token);
  puts(""); // prints: [a][bc][d]

  assert(getopt(count, arguments, "n:") == -1 && optind == 1);
  const char *given[] = {"a.out", "-vn4", "-n", "5", "--size=6", "-x", "file", nullptr};
  const option options[] = {{"size", required_argument, nullptr, 's'}, {}};
  for (int it; (it = getopt_long(7, (char **)given, ":vn:", options, nullptr)) != -1;) printf("%c%s ", it, optarg ? optarg : "");
  printf("%c %s\n", optopt, given[optind]); // prints: v n4 n5 s6 ? x file

  std::istringstream words("-3 4.5 x;y z\n7");
  std::string first, second;
  words >> size >> exact >> std::ws;
  std::getline(words, first, ';') >> letter >> second >> used;
  std::cout << size << exact << first << letter << second << used << words.eof() << words.fail() << !(words >> used) << '\n'; // prints: -34.5xyz7101
  std::stringstream both;
  both << "1,22," << 333;
  while (std::getline(both, first, ',')) std::cout << first.size();
  std::cout << ' ' << std::chrono::milliseconds(5) << '\n'; // prints: 123 5ms

  int sorted[] = {1, 3, 5, 7}, (*order)(const void *, const void *) = [](const void *a, const void *b) { return *(int *)a - *(int *)b; };
  for (int key = 0; key < 9; key++) assert(bsearch(&key, sorted, 4, sizeof key, order) == (key % 2 ? sorted + key / 2 : nullptr));
  assert(div(7, 2).rem == 1 && isxdigit('F') && !isxdigit('g'));
  perror("parsing"); // prints: parsing: Success
}
