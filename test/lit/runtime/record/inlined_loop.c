// stb's inflate loop has many ways out, and is inlined twice over. Its frame stays open until the
// loop is left, so the loop's time is not its caller's.
//
// RUN: %case 'time:-O2 -g' 'all:-O2 -g'
// BUILD: $CC $SRC -o prog -lm
// CALLS: stbi__parse_zlib=20
// EXPECT: f("stbi__parse_huffman_block")["self_cpu_ns"] > 3 * f("stbi__parse_zlib")["self_cpu_ns"]
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

static unsigned char text[1 << 20];

int main(void) {
  unsigned dice = 1;
  for (size_t i = 0; i < sizeof text; i++) text[i] = (dice = dice * 1103515245 + 12345) >> 28;
  int size = 0;
  const char* packed = (char*)stbi_zlib_compress(text, sizeof text, &size, 5);
  for (int i = 0; i < 20; i++) stbi_zlib_decode_buffer((char*)text, sizeof text, packed, size);
}
