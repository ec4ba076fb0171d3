// WHAT: image codecs: tight, branchy loops with few calls
// NEEDS: libstb-dev
// CLOCK: stbi_write_*_to_func,stbi_load_from_memory
// BUILD: $CC image.c -o prog -lm
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { kWidth = 640, kHeight = 480, kBytes = kWidth * kHeight * 3 };

struct Buffer {
  unsigned char bytes[2 * kBytes];
  int size;
};

static void append(void* context, void* data, int size) {
  struct Buffer* buffer = context;
  memcpy(buffer->bytes + buffer->size, data, size);
  buffer->size += size;
}

static unsigned decode(struct Buffer* buffer) {
  int width, height, channels;
  unsigned char* pixels =
      stbi_load_from_memory(buffer->bytes, buffer->size, &width, &height, &channels, 3);
  if (!pixels) abort();
  unsigned sum = 0;
  for (int i = 0; i < kBytes; i++) sum += pixels[i];
  stbi_image_free(pixels);
  buffer->size = 0;
  return sum;
}

int main(int argc, char** argv) {
  static unsigned char pixels[kBytes];
  static struct Buffer buffer;
  unsigned noise = 1, sum = 0;
  for (int round = argc > 1 ? strtol(argv[1], NULL, 10) : 6; round > 0; round--) {
    for (int i = 0; i < kBytes; i++) {
      int x = i / 3 % kWidth, y = i / 3 / kWidth;
      noise = noise * 1664525 + 1013904223;
      pixels[i] =
          (x * (i % 3 + 1) + y * y / 97 + round + (noise >> 30)) ^ (x / 40 & y / 40 & 1) * 90;
    }
    stbi_write_png_to_func(append, &buffer, kWidth, kHeight, 3, pixels, 0);
    sum += decode(&buffer);
    stbi_write_jpg_to_func(append, &buffer, kWidth, kHeight, 3, pixels, 90);
    sum += decode(&buffer);
  }
  printf("%u\n", sum);
}
