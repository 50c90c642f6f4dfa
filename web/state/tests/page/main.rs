//! Drives the playground as its page does, with the real checker and a browser in memory.

mod browser;
mod comparing;
mod element;
mod lessons;
mod options;
mod texts;
mod views;

use browser::Browser;
use std::ops::Deref;
use std::rc::Rc;
use warplens_core::analyze;
use warplens_state::host::{Edit, Host};
use warplens_state::playground::{Attributes, Embedding, Home, Message, Playground};
use warplens_stored::document::{Document, Setting};
use warplens_stored::typed::Value;

const ADD: &str = "target triple = \"nvptx64-nvidia-cuda\"
define i32 @f(i32 %n) {
  %sum = add i32 %n, 2
  ret i32 %sum
}
";

struct Page {
    state: Playground,
    browser: Rc<Browser>,
}

impl Deref for Page {
    type Target = Playground;

    fn deref(&self) -> &Playground {
        &self.state
    }
}

impl Page {
    /// With an unedited example.
    fn with(text: &str) -> Self {
        let browser = Rc::new(Browser::default());
        let example = Document { name: "example".into(), text: text.into(), pristine: true, ..Document::default() };
        Self::start(browser.clone(), Home::Page(browser, Default::default()), example)
    }

    fn element(text: &str, options: &str) -> Self {
        let embedding = Embedding::from(attributes(text, options));
        let document = embedding.document(text.into());
        Self::start(Rc::default(), Home::Element(embedding.into()), document)
    }

    fn start(browser: Rc<Browser>, home: Home, first: Document) -> Self {
        let mut page = Self { state: Playground::new(browser.clone(), home, first.into()), browser };
        page.send(Message::Analyze);
        page
    }

    /// Gives the number of questions that the checker then had to answer.
    fn send(&mut self, message: Message) -> usize {
        self.state.update(message);
        for answered in 0..4 {
            let Some(analysis) = self.browser.question.take() else { return answered };
            let report = analyze(&analysis.text, &analysis.request);
            self.state.update(Message::Analyzed(analysis.into(), Ok(report.into())));
        }
        panic!("the request does not settle");
    }

    fn edited(&self, text: &str) -> Message {
        Message::Edited(Edit { text: text.into(), number: self.browser.text_number.get(), is_undo: false })
    }

    fn edit(&mut self, text: &str) -> usize {
        self.send(self.edited(text))
    }

    fn paste(&mut self, text: &str) -> usize {
        self.send(Message::Edited(self.browser.replace_text(text)))
    }

    fn set(&mut self, setting: Setting) -> usize {
        self.send(Message::Set(setting))
    }

    /// For the first parameter.
    fn type_value(&mut self, function: &str, value: &str) -> usize {
        self.set(Setting::Value(Value {
            function: function.into(),
            position: 0,
            value: value.into(),
            parameters: None,
        }))
    }

    fn listing(&self) -> Option<&str> {
        Some(&self.results.output.as_ref()?.listing.text)
    }

    #[track_caller]
    fn assert_lists(&self, piece: &str) {
        assert!(self.listing().is_some_and(|listing| listing.contains(piece)), "{:?}", self.listing());
    }

    fn notice(&self) -> Option<&str> {
        Some(&self.notice.as_ref()?.text)
    }
}

fn attributes(text: &str, options: &str) -> Attributes {
    let json = serde_json::json!({
        "original": text, "options": options, "panes": ["diagnostics", "graph", "output"], "names_panes": false,
        "readonly": false, "dark": false, "folds": [],
    });
    serde_json::from_value(json).unwrap()
}
