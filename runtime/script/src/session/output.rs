//! What scripts print. A suite's report keeps the start and the end of it.

use tickwright_core::{Event, limits};

use super::Session;

const KEPT: usize = limits::OUTPUT_BYTES / 2;

#[derive(Default)]
pub(super) struct Output {
    pub limited: bool,
    sent: usize,
    tail: String,
    left_out: usize,
}

impl Output {
    fn trim_tail(&mut self) {
        let excess = self.tail.ceil_char_boundary(self.tail.len().saturating_sub(KEPT));
        self.tail.drain(..excess);
        self.left_out += excess;
    }
}

impl Session {
    pub(crate) fn print(&self, mut text: String) {
        if self.is_hushed.get() {
            return;
        }
        self.mention(|observer| observer.before_print(self, &text));
        let mut output = self.output.borrow_mut();
        if output.limited && output.sent + text.len() > KEPT {
            let head = text.floor_char_boundary(KEPT - output.sent);
            output.sent = KEPT;
            output.tail.push_str(&text[head..]);
            text.truncate(head);
            // Trimming moves the whole tail, so it waits until that is worth while.
            if output.tail.len() > 2 * KEPT {
                output.trim_tail();
            }
        } else {
            output.sent += text.len();
        }
        drop(output);
        if !text.is_empty() {
            self.emit(Event::Output(text));
        }
    }

    pub(super) fn flush_output(&self) {
        let mut output = self.output.take();
        output.trim_tail();
        if output.left_out > 0 {
            self.emit(Event::Output(format!("\n[{} bytes of output left out]\n", output.left_out)));
        }
        if !output.tail.is_empty() {
            self.emit(Event::Output(output.tail));
        }
    }
}
