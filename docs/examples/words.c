// Prints the commonest identifier of its input. It has a slow path, which the tutorial finds.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kBuckets = 1 << 18, kLongest = 200 };

struct Word {
  struct Word* next;
  unsigned hash;
  long count;
  char text[];
};

static struct Word* buckets[kBuckets];

static unsigned hashOf(const char* text) {
  unsigned hash = 0;
  for (; *text; text++) hash += *text;
  return hash;
}

static struct Word* intern(const char* text) {
  const unsigned hash = hashOf(text);
  struct Word** link = &buckets[hash % kBuckets];
  for (; *link; link = &(*link)->next) {
    if ((*link)->hash != hash) continue;
    if (strcmp((*link)->text, text) != 0) continue;
    return *link;
  }
  struct Word* word = calloc(1, sizeof *word + strlen(text) + 1);
  if (!word) abort();
  word->hash = hash;
  strcpy(word->text, text);
  return *link = word;
}

static int readWord(char* text) {
  int length = 0;
  for (int c; length < kLongest && (c = getchar_unlocked()) != EOF;) {
    if (isalnum(c) || c == '_') {
      text[length++] = (char)c;
    } else if (length > 0) {
      break;
    }
  }
  text[length] = '\0';
  return length;
}

int main(void) {
  char text[kLongest + 1];
  const struct Word* best = NULL;
  while (readWord(text)) {
    struct Word* word = intern(text);
    word->count++;
    if (!best || word->count > best->count) best = word;
  }
  if (best) printf("%s %ld\n", best->text, best->count);
  return 0;
}
