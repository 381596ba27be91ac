//! What every HTML page has around its own content. No page needs another file or the network.

use minijinja::{Environment, HtmlEscape, Value};
use serde::Serialize;

use crate::formats::json::item::push_value;

/// The first lines of every page.
pub(super) const OPENING: &str = "<!DOCTYPE html>\n<html lang=\"en\">\n";

const METADATA: &str = r#"<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
"#;

const STATIC_POLICY: &str = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;

/// The empty icon keeps a browser from asking for one.
const SCRIPTED_POLICY: &str = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
"#;

pub(super) struct Shell<'a> {
    pub title: &'a str,
    pub style: &'static str,
    /// Whether the browser may run the page's own scripts.
    pub has_scripts: bool,
}

impl Shell<'_> {
    /// The elements of the page's head.
    pub fn head(&self) -> String {
        let policy = if self.has_scripts { SCRIPTED_POLICY } else { STATIC_POLICY };
        format!("{METADATA}{policy}<title>{}</title>\n<style>\n{}</style>\n", HtmlEscape(self.title), self.style)
    }

    /// The whole page, around a body that is HTML already.
    pub fn page(&self, body: &str) -> String {
        format!("{OPENING}<head>\n{}</head>\n<body>\n{body}</body>\n</html>\n", self.head())
    }
}

/// A line that holds a value as JSON. With no `<` in it, nothing can end the element early.
pub(super) fn json_element(attribute: &str, value: &impl Serialize) -> String {
    let mut json = Vec::new();
    push_value(&mut json, value);
    let json = String::from_utf8_lossy(&json).replace('<', "\\u003c");
    format!("<script type=\"application/json\" {attribute}>{json}</script>\n")
}

/// A template for part of a page's body. It escapes every value that is not marked safe.
pub(super) struct Template(Environment<'static>);

impl Template {
    /// The extension is what turns escaping on.
    const NAME: &str = "body.html";

    pub fn new(source: &'static str) -> Result<Template, minijinja::Error> {
        let mut environment = Environment::new();
        environment.add_template(Template::NAME, source)?;
        Ok(Template(environment))
    }

    pub fn render(&self, values: Value) -> Result<String, minijinja::Error> {
        Ok(self.0.get_template(Template::NAME)?.render(values)? + "\n")
    }
}
