//! Values as 64-bit words: a tag, then what it announces. `js/src/wasm/wire.ts` is the other end.

use std::borrow::Cow;

use wayfolk::{AgentId, DVec3};

use super::Data;

const NULL: usize = 0;
const FALSE: usize = 1;
const TRUE: usize = 2;
const NUMBER: usize = 3;
const TEXT: usize = 4;
const LIST: usize = 5;
const RECORD: usize = 6;
const BYTES: usize = 7;
const FLOATS: usize = 8;
const INDICES: usize = 9;
const POINT: usize = 10;
const AGENT: usize = 11;
const OTHER: usize = 12;
/// The address and the length of ASCII text that never moves.
const NAME: usize = 13;

pub type Word = [u8; 8];

pub struct Reader<'a>(pub &'a [Word]);

impl Reader<'_> {
    pub fn value(&mut self) -> Data {
        match self.count() {
            FALSE => Data::Bool(false),
            TRUE => Data::Bool(true),
            NUMBER => Data::Number(self.number()),
            TEXT => Data::Text(self.text().into()),
            LIST => Data::List((0..self.count()).map(|_| self.value()).collect()),
            RECORD => Data::Record((0..self.count()).map(|_| (self.text().into(), self.value())).collect()),
            BYTES => Data::Bytes(self.packed(u8::from_le_bytes)),
            FLOATS => Data::Floats(self.packed(f32::from_le_bytes)),
            INDICES => Data::Indices(self.packed(u32::from_le_bytes)),
            POINT => Data::Point(DVec3::new(self.number(), self.number(), self.number())),
            AGENT => Data::Agent(AgentId::from_parts(self.number() as u32, self.number() as u32)),
            OTHER => Data::Other(self.text()),
            _ => Data::Null,
        }
    }

    fn number(&mut self) -> f64 {
        self.0.split_off_first().map_or(0.0, |&word| f64::from_le_bytes(word))
    }

    fn count(&mut self) -> usize {
        self.number() as usize
    }

    fn text(&mut self) -> String {
        String::from_utf16_lossy(&self.packed(u16::from_le_bytes))
    }

    fn packed<T, const SIZE: usize>(&mut self, item: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        let count = self.count();
        let words = self.0.split_off(..(count * SIZE).div_ceil(8)).unwrap_or_default();
        words.as_flattened().as_chunks().0.iter().take(count).map(|&bytes| item(bytes)).collect()
    }
}

pub struct Writer<'a>(pub &'a mut Vec<f64>);

impl Writer<'_> {
    pub fn value(&mut self, data: &Data) {
        match data {
            Data::Null | Data::Other(_) => self.head(NULL, []),
            Data::Bool(truth) => self.head(if *truth { TRUE } else { FALSE }, []),
            Data::Number(number) => self.head(NUMBER, [*number]),
            Data::Text(text) => self.text(text),
            Data::List(items) => {
                self.head(LIST, [items.len() as f64]);
                items.iter().for_each(|item| self.value(item));
            }
            Data::Record(entries) => {
                self.head(RECORD, [entries.len() as f64]);
                for (key, item) in entries {
                    self.text(key);
                    self.value(item);
                }
            }
            Data::Bytes(bytes) => self.packed(BYTES, bytes, u8::to_le_bytes),
            Data::Floats(floats) => self.packed(FLOATS, floats, f32::to_le_bytes),
            Data::Indices(indices) => self.packed(INDICES, indices, u32::to_le_bytes),
            Data::Point(point) => self.head(POINT, point.to_array()),
            Data::Agent(id) => self.head(AGENT, [id.index().into(), id.generation().into()]),
        }
    }

    fn head<const N: usize>(&mut self, tag: usize, numbers: [f64; N]) {
        self.0.push(tag as f64);
        self.0.extend(numbers);
    }

    #[expect(clippy::ptr_arg, reason = "borrowed text is sent by its address")]
    fn text(&mut self, text: &Cow<'static, str>) {
        match text {
            Cow::Borrowed(name) => self.head(NAME, [name.as_ptr().addr() as f64, name.len() as f64]),
            Cow::Owned(text) => self.packed(TEXT, &text.encode_utf16().collect::<Vec<_>>(), u16::to_le_bytes),
        }
    }

    fn packed<T: Copy, const SIZE: usize>(&mut self, tag: usize, items: &[T], bytes: impl Fn(T) -> [u8; SIZE]) {
        self.head(tag, [items.len() as f64]);
        self.0.extend(items.chunks(8 / SIZE).map(|chunk| {
            let mut word = Word::default();
            word.as_chunks_mut().0.iter_mut().zip(chunk).for_each(|(part, &item)| *part = bytes(item));
            f64::from_le_bytes(word)
        }));
    }
}
