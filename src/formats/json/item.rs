//! One line of JSONL, or one item of a JSON array whose brackets are its container's to write.

use serde::Serialize;

use crate::formats::Format;

pub(crate) fn push_json(out: &mut Vec<u8>, value: &impl Serialize, format: Format) {
    start_item(out, format);
    push_value(out, value);
    end_item(out, format);
}

pub(crate) fn start_item(out: &mut Vec<u8>, format: Format) {
    if format == Format::Json {
        out.extend_from_slice(b",\n");
    }
}

pub(crate) fn end_item(out: &mut Vec<u8>, format: Format) {
    if format != Format::Json {
        out.push(b'\n');
    }
}

pub(crate) fn push_value(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("a vector takes any bytes, and every key is a string");
}
