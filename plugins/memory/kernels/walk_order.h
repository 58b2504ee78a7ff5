// Which tiles of the working set a wave reads. Shared by the kernel, its check and the tests.
#pragma once

#ifndef RB_DEVICE
#define RB_DEVICE inline
#endif

// Route's hashes are linear, so on some trips many waves meet. Where their loads cannot pass L1, they get
// these numbers instead, and meet only by chance.
RB_DEVICE unsigned scrambled(unsigned wave) {
  wave *= 2654435761U;
  wave = (wave ^ wave >> 15) * 2246822519U;
  return wave ^ wave >> 13;
}

struct Route {
  unsigned tile, stride, tiles;

  // With a spacing, waves start that far apart and read on in order. With none, each has a start and an
  // odd stride of its own: no wave follows another, so none finds its lines fetched into a nearer cache.
  RB_DEVICE Route(unsigned wave, unsigned tile_count, unsigned spacing)
      : tile((spacing ? wave * spacing : wave * 2654435761U >> 8) % tile_count),
        stride(spacing ? 1 : (wave * 2246822519U >> 8 | 1) % tile_count),
        tiles(tile_count) {}

  RB_DEVICE void advance() {
    tile += stride;
    if (tile >= tiles) tile -= tiles;
  }
};
