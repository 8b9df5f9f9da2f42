//! Requests from JavaScript, and questions to it. Each side reads a message whole before it acts, so calls can nest.

use std::cell::RefCell;

use super::wire::{Reader, Word, Writer};
use super::{Arguments, Data};

/// More words than this are given back after use: a level may be hundreds of megabytes.
const KEPT_WORDS: usize = 1 << 16;

thread_local! {
    static INBOX: RefCell<Vec<Word>> = RefCell::default();
    static OUTBOX: RefCell<Vec<f64>> = RefCell::default();
}

#[link(wasm_import_module = "wayfolk")]
unsafe extern "C" {
    /// Hands over a message, and returns when the answer is in the inbox.
    safe fn question(message: *const f64);
    /// A question of a tree's, which must be quick. The answer is NaN if the callback threw.
    safe fn quick_question(topic: u32, first: u32, second: f64) -> f64;
}

/// Makes room for a message; null if memory has run out.
#[unsafe(no_mangle)]
extern "C" fn inbox(words: usize) -> *mut Word {
    INBOX.with_borrow_mut(|inbox| {
        inbox.clear();
        if inbox.try_reserve(words).is_err() {
            return std::ptr::null_mut();
        }
        inbox.resize(words, Word::default());
        inbox.as_mut_ptr()
    })
}

/// Serves the request in the inbox. The reply is its length in words, the kind of fault or 0, and a value.
#[unsafe(no_mangle)]
extern "C" fn request() -> *const f64 {
    let request = receive();
    let Data::List(items) = &request else { return send(0, &Data::Null) };
    let [Data::Text(operation), arguments @ ..] = &items[..] else { return send(0, &Data::Null) };
    let (fault, value) =
        crate::serve(operation, Arguments(arguments)).map_or_else(|fault| fault.into_parts(), |value| (0, value));
    send(fault, &value)
}

/// Calls the function `topic` of the request under way. If that throws, the answer is null, and the request goes on.
pub fn ask<const N: usize>(topic: &'static str, arguments: [Data; N]) -> Data {
    question(send(0, &Data::list_of([topic.into()].into_iter().chain(arguments))));
    receive()
}

#[inline]
pub fn ask_number(topic: u32, first: u32, second: f64) -> Option<f64> {
    Some(quick_question(topic, first, second)).filter(|answer| !answer.is_nan())
}

fn receive() -> Data {
    INBOX.with_borrow_mut(|inbox| {
        let data = Reader(inbox).value();
        inbox.clear();
        inbox.shrink_to(KEPT_WORDS);
        data
    })
}

fn send(fault: u8, value: &Data) -> *const f64 {
    OUTBOX.with_borrow_mut(|outbox| {
        outbox.clear();
        outbox.shrink_to(KEPT_WORDS);
        outbox.extend([0.0, fault.into()]);
        Writer(outbox).value(value);
        outbox[0] = outbox.len() as f64;
        outbox.as_ptr()
    })
}
