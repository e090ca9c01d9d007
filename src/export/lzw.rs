//! GIF's LZW, fed with runs. A frame spans all that changed and is mostly transparent, and an encoder
//! that is fed pixels pays for every one of them.

use rustc_hash::FxHashMap;

const CLEAR: u16 = 256;
const END: u16 = 257;
const MOST_CODES: u16 = 4096;

pub struct Encoder {
    bytes: Vec<u8>,
    /// Bits that are not yet a whole byte, and how many there are.
    pending: (u32, u32),
    next_code: u16,
    /// The code of each known string, by the code of all but its last pixel and that pixel.
    codes: FxHashMap<(u16, u8), u16>,
    /// For each colour, the codes of 2, 3, … pixels of it.
    repeats: Vec<Vec<u16>>,
    current: Option<Prefix>,
}

/// The pixels that are read and not yet written.
#[derive(Clone, Copy)]
enum Prefix {
    Repeat { colour: u8, length: usize },
    Mixed(u16),
}

impl Encoder {
    pub fn new() -> Self {
        let mut encoder = Self {
            // The size of a pixel, in bits.
            bytes: vec![8],
            pending: (0, 0),
            next_code: END + 1,
            codes: FxHashMap::default(),
            repeats: vec![Vec::new(); 256],
            current: None,
        };
        encoder.write(CLEAR);
        encoder
    }

    pub fn run(&mut self, pixel: u8, mut count: usize) {
        while count > 0 {
            let longest = self.repeats[usize::from(pixel)].len() + 1;
            let (longer, taken) = match self.current {
                Some(Prefix::Repeat { colour, length }) if colour == pixel && length < longest => {
                    let taken = count.min(longest - length);
                    (
                        Prefix::Repeat {
                            colour,
                            length: length + taken,
                        },
                        taken,
                    )
                }
                prefix => {
                    let known = prefix.and_then(|prefix| self.extended(prefix, pixel));
                    (
                        known.unwrap_or(Prefix::Repeat {
                            colour: pixel,
                            length: 1,
                        }),
                        1,
                    )
                }
            };
            self.current = Some(longer);
            count -= taken;
        }
    }

    /// The image data, as `gif::Encoder::write_lzw_pre_encoded_frame` takes it.
    pub fn finish(mut self) -> Vec<u8> {
        if let Some(prefix) = self.current {
            self.write(self.code(prefix));
            // A decoder adds a string for this code too, and may widen the next.
            self.next_code = MOST_CODES.min(self.next_code + 1);
        }
        self.write(END);
        self.bytes
            .extend((self.pending.1 > 0).then_some(self.pending.0 as u8));
        self.bytes
    }

    fn code(&self, prefix: Prefix) -> u16 {
        match prefix {
            Prefix::Repeat { colour, length: 1 } => colour.into(),
            Prefix::Repeat { colour, length } => self.repeats[usize::from(colour)][length - 2],
            Prefix::Mixed(code) => code,
        }
    }

    /// The prefix with one more pixel, if that is known. If not, writes the prefix and learns the longer string.
    fn extended(&mut self, prefix: Prefix, pixel: u8) -> Option<Prefix> {
        let code = self.code(prefix);
        if let Some(&longer) = self.codes.get(&(code, pixel)) {
            return Some(Prefix::Mixed(longer));
        }
        self.write(code);
        if self.next_code == MOST_CODES {
            self.write(CLEAR);
            self.codes.clear();
            self.repeats.iter_mut().for_each(Vec::clear);
            self.next_code = END + 1;
            return None;
        }
        match prefix {
            Prefix::Repeat { colour, .. } if colour == pixel => {
                self.repeats[usize::from(pixel)].push(self.next_code)
            }
            _ => drop(self.codes.insert((code, pixel), self.next_code)),
        }
        self.next_code += 1;
        None
    }

    fn write(&mut self, code: u16) {
        let (mut bits, mut count) = self.pending;
        bits |= u32::from(code) << count;
        count += (self.next_code - 1).ilog2() + 1;
        while count >= 8 {
            self.bytes.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
        self.pending = (bits, count);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn another_decoder_reads_the_pixels_back() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1140);
        // Every count of runs up to past the first wider code, and some that fill the table.
        for runs in (1..600).chain([5_000, 40_000]) {
            let mut encoder = super::Encoder::new();
            let mut pixels = Vec::new();
            for _ in 0..runs {
                let colour = random.random_range(0..=if runs % 2 == 0 { 3 } else { 255 });
                let count = if random.random_ratio(1, 50) {
                    random.random_range(0..3000)
                } else {
                    1
                };
                encoder.run(colour, count);
                pixels.resize(pixels.len() + count, colour);
            }
            let decoded =
                weezl::decode::Decoder::new(weezl::BitOrder::Lsb, 8).decode(&encoder.finish()[1..]);
            assert!(decoded.unwrap() == pixels, "{runs} runs");
        }
    }
}
