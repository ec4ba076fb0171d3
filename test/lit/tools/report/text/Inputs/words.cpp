// Ranks the words and numbers of standard input: loops, switches, recursion and exceptions.
#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

static bool isNumber(const std::string& word) {
  try {
    return std::stoi(word) >= 0;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

int main() {
  std::map<std::string, int> counts;
  std::string word;
  for (int c = 0; (c = std::getchar()) != EOF;) {
    switch (c) {
      case ' ':
      case '\n':
      case '(':
      case ')':
        if (!word.empty()) ++counts[isNumber(word) ? "a number" : word];
        word.clear();
        break;
      case ';':
        break;
      default:
        word += static_cast<char>(c);
    }
  }
  std::vector<std::pair<int, std::string>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [text, count] : counts) ranked.emplace_back(-count, text);
  std::sort(ranked.begin(), ranked.end());
  for (const auto& [count, text] : ranked) std::printf("%d %s\n", -count, text.c_str());
}
