// WHAT: a font rasteriser: floating point, linked lists, small allocations
// NEEDS: libstb-dev fonts-dejavu-core
// BUILD: $CC glyphs.c -o prog -lm
#include <stdio.h>
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

int main(void) {
  static unsigned char bytes[1 << 20];
  FILE* file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
  stbtt_fontinfo font;
  if (!file || !fread(bytes, 1, sizeof bytes, file) || !stbtt_InitFont(&font, bytes, 0)) return 1;
  unsigned sum = 0;
  for (int size = 8; size < 48; size++) {
    const float scale = stbtt_ScaleForPixelHeight(&font, size);
    for (int letter = 33; letter < 2000; letter++) {
      int width, height;
      unsigned char* pixels =
          stbtt_GetCodepointBitmap(&font, 0, scale, letter, &width, &height, 0, 0);
      for (int i = 0; pixels && i < width * height; i++) sum += pixels[i];
      stbtt_FreeBitmap(pixels, 0);
    }
  }
  printf("%u\n", sum);
}
