//! A list of values in which a small integer or a boolean takes four bytes.

use super::word::Word;

/// A code from this one up is the integer itself. A lower one, less `i32::MIN`, is an index into `words`.
const MIN_INLINE: i32 = i32::MIN / 2;
const UNDEFINED_CODE: i32 = i32::MIN;
const FALSE_CODE: i32 = i32::MIN + 1;

pub(super) struct PackedValues {
    codes: Vec<i32>,
    /// The values of `UNDEFINED_CODE`, `FALSE_CODE` and the code after it, then each value that has no fixed code.
    words: Vec<Word>,
}

impl PackedValues {
    pub fn new() -> Self {
        Self {
            codes: Vec::new(),
            words: vec![
                Word::UNDEFINED,
                Word::from_bool(false),
                Word::from_bool(true),
            ],
        }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Word {
        self.decode(self.codes[index])
    }

    #[inline(always)]
    pub fn iter_range(&self, start: usize, count: usize) -> impl Iterator<Item = Word> {
        (self.codes[start..][..count].iter()).map(|&code| self.decode(code))
    }

    /// The value at `index` must be undefined, because the word of an overwritten value is not freed.
    #[inline(always)]
    pub fn set(&mut self, index: usize, word: Word) {
        self.codes[index] = self.encode(word);
    }

    #[inline(always)]
    pub fn push(&mut self, word: Word) {
        let code = self.encode(word);
        self.codes.push(code);
    }

    /// Returns the values that may refer to objects.
    pub fn get_roots(&self) -> &[Word] {
        &self.words
    }

    pub fn get_byte_count(&self) -> usize {
        size_of_val(&self.codes[..]) + size_of_val(&self.words[..])
    }

    #[inline(always)]
    fn decode(&self, code: i32) -> Word {
        match code {
            MIN_INLINE.. => Word::from_int(code.into()),
            _ => self.words[code.abs_diff(i32::MIN) as usize],
        }
    }

    #[inline(always)]
    fn encode(&mut self, word: Word) -> i32 {
        if let Some(Ok(code @ MIN_INLINE..)) = word.as_int().map(i32::try_from) {
            code
        } else if let Some(value) = word.as_bool() {
            FALSE_CODE + i32::from(value)
        } else if word.is_undefined() {
            UNDEFINED_CODE
        } else {
            self.add_word(word)
        }
    }

    #[inline(never)]
    fn add_word(&mut self, word: Word) -> i32 {
        let code = i64::from(i32::MIN) + self.words.len() as i64;
        assert!(code < MIN_INLINE.into(), "the words are past 16 GiB");
        self.words.push(word);
        code as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::runtime::Value;

    #[test]
    fn every_value_keeps_its_type_and_its_bits() {
        let integers = [i32::MIN, FALSE_CODE, MIN_INLINE, 0, i32::MAX]
            .into_iter()
            .flat_map(|bound| [-1, 0, 1].map(|offset| i64::from(bound) + offset))
            .chain([i64::MIN, i64::MAX]);
        let mut expected: Vec<_> = integers.map(Value::Int).collect();
        expected.extend([
            Value::Undefined,
            Value::None,
            Value::Bool(false),
            Value::Bool(true),
            Value::Float(f64::NEG_INFINITY),
            Value::Char(char::MAX),
            Value::Object(7),
        ]);
        let mut values = PackedValues::new();
        expected.iter().for_each(|&value| values.push(value.into()));
        let actual = values.iter_range(0, values.len()).map(Value::from);
        assert_eq!(actual.collect::<Vec<_>>(), expected);
    }
}
