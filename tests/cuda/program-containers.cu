// warplens: run
#include <bits/stdc++.h>
#include <complex>
#include <typeinfo>

int main() {
  std::map<std::string, int> counts;
  std::unordered_map<std::string, int> hashed;
  for (const char *word : {"warp", "block", "warp", "grid", "lane", "warp"}) counts[word]++, hashed[word]++;
  counts.erase("grid");
  for (auto &[word, count] : counts) std::cout << word << count << hashed.at(word) << ';';
  std::cout << '\n'; // prints: block11;lane11;warp33;

  std::set<int> tree;
  std::unordered_set<int> table;
  bool is_in[64] = {};
  for (int round = 0; round < 400; round++) {
    int key = rand() % 64;
    if ((is_in[key] = !is_in[key])) tree.insert(key), table.insert(key);
    else assert(tree.erase(key) && table.erase(key));
  }
  const std::set<int> copy = tree;
  auto down = copy.rbegin();
  for (int key = 63; key >= 0; key--) assert(table.count(key) == is_in[key] && (!is_in[key] || *down++ == key));
  assert(down == copy.rend() && std::equal(tree.begin(), tree.end(), copy.begin()));
  while (!tree.empty()) tree.erase(tree.size() % 2 ? tree.begin() : --tree.end());
  assert(tree.begin() == tree.end() && *tree.insert(3).first == *tree.begin());

  std::list<int> list = {3, 1, 4, 1, 5}, other = {9, 2};
  list.sort(), list.unique(), list.reverse(), list.swap(other), list.splice(++list.begin(), other);
  for (int each : list) std::cout << each;
  std::cout << '\n'; // prints: 954312

  std::string letters = "bAaB";
  std::stable_sort(letters.begin(), letters.end(), [](char a, char b) { return tolower(a) < tolower(b); });
  std::complex<double> quotient = std::complex(6.0, 8.0) / std::complex(0.0, 2.0);
  printf("%s %g %s\n", letters.c_str(), std::abs(quotient), typeid(float).name()); // prints: AabB 5 f
}
