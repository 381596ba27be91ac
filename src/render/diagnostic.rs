//! A fault as a compiler would show it, with its line and the board; or on one line, for editors and GitHub.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{
    board,
    text::{Coloring, safe, safe_lines},
};
use crate::{
    formats::shogi,
    game::{
        diagnostic::{Diagnostic, Severity, Span},
        replay::Game,
    },
    query::Field,
    words::excerpt,
};

/// How many bytes of a long line are shown on each side of a fault.
const CONTEXT: usize = 44;

/// `severity` may be higher than the code's own, where the user denies it.
pub(crate) fn text(diagnostic: &Diagnostic, severity: Severity, game: &Game<'_>, coloring: Coloring) -> String {
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(safe(&diagnostic.message)).id(diagnostic.code.as_str());
    let line = diagnostic.line as usize;
    let mut group = Group::with_title(title)
        .element(Origin::path(safe(game.file())).line(line).char_column(diagnostic.column as usize));
    let (written, span) = game.record.quote(diagnostic.span);
    let (source, marked) = window(written, span);
    if !source.is_empty() {
        group =
            group.element(Snippet::source(source).line_start(line).annotation(AnnotationKind::Primary.span(marked)));
    }
    let rules = game.ruleset().map_or_else(String::new, |ruleset| format!(", under {}", excerpt(ruleset.name())));
    let mut about = safe(&(self::title(game) + &rules)).into_owned();
    if let Some(diagram) = &diagnostic.diagram {
        let printed = game.record.script().and_then(|script| shogi::printed(diagram, script));
        let board = printed.unwrap_or_else(|| board::text(diagram, coloring));
        about += &format!("; {} to move\n{}", diagram.side(diagram.turn), board.trim_end());
    }
    group = group.element(Level::NOTE.message(about));
    for help in diagnostic.help.iter().flat_map(|help| help.lines()) {
        group = group.element(Level::HELP.message(safe_lines(help)));
    }
    let renderer = if coloring == Coloring::Colored { Renderer::styled() } else { Renderer::plain() };
    // The snippet would head itself with a column counted within the window, so it is given no
    // path, and the empty heading that it gets for that is dropped.
    let rendered = renderer.render(&[group]);
    let is_empty_heading = |line: &str| anstream::adapter::strip_str(line).to_string().trim() == ":::";
    let lines: Vec<_> = rendered.lines().filter(|line| !is_empty_heading(line)).collect();
    lines.join("\n") + "\n\n"
}

/// `file:line:column: severity[code]: message`. `severity` may be higher than the code's own.
pub(crate) fn short(file: &str, diagnostic: &Diagnostic, severity: Severity) -> String {
    let Diagnostic { line, column, code, message, .. } = diagnostic;
    format!("{}:{line}:{column}: {}[{code}]: {}\n", safe(file), severity.as_str(), safe(message))
}

/// A workflow command, which annotates the line in a pull request.
pub(crate) fn github(file: &str, diagnostic: &Diagnostic, severity: Severity) -> String {
    let Diagnostic { line, column, code, message, help, .. } = diagnostic;
    let escaped = |text: &str| safe_lines(&text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A");
    let file = escaped(file.strip_prefix("./").unwrap_or(file)).replace(':', "%3A").replace(',', "%2C");
    let message = escaped(&help.iter().fold(message.clone(), |text, help| text + "\n" + help));
    format!("::{} file={file},line={line},col={column},title={code}::{message}\n", severity.as_str())
}

/// "game 2, Anderssen v Kieseritzky".
pub(crate) fn title(game: &Game<'_>) -> String {
    format!("game {}{}", game.number(), name(game).map_or_else(String::new, |name| format!(", {name}")))
}

/// A game's players, or else its event.
pub(crate) fn name(game: &Game<'_>) -> Option<String> {
    let text = |field: Field| field.of(game).text().map(|text| excerpt(text).into_owned());
    match (text(Field::White), text(Field::Black)) {
        (None, None) => text(Field::Event),
        (white, black) => Some(format!("{} v {}", white.as_deref().unwrap_or("?"), black.as_deref().unwrap_or("?"))),
    }
}

/// The line around a span, cut short and made safe, and where in it the span lies.
fn window(text: &str, span: Span) -> (String, std::ops::Range<usize>) {
    let is_break = |c| c == '\n' || c == '\r';
    let start = span.start as usize;
    let from = text.floor_char_boundary(start.saturating_sub(2 * CONTEXT));
    let (mut before, mut cut_before) = match text[from..start].rsplit_once(is_break) {
        Some((_, line)) => (line, false),
        None => (&text[from..start], from > 0),
    };
    let until = text.floor_char_boundary(start + 2 * CONTEXT);
    let (mut rest, mut cut_after) = match text[start..until].split_once(is_break) {
        Some((line, _)) => (line, false),
        None => (&text[start..until], until < text.len()),
    };
    if cut_before || cut_after || before.len() + rest.len() > 2 * CONTEXT {
        let keep_from = before.floor_char_boundary(before.len().saturating_sub(CONTEXT));
        let keep_until = rest.floor_char_boundary(CONTEXT);
        cut_before |= keep_from > 0;
        cut_after |= keep_until < rest.len();
        before = &before[keep_from..];
        rest = &rest[..keep_until];
    }
    let (marked, after) = rest.split_at(span.range().len().min(rest.len()));
    let ellipsis = |is_cut| if is_cut { "..." } else { "" };
    let head = format!("{}{}", ellipsis(cut_before), safe(before));
    let marked = safe(marked);
    (format!("{head}{marked}{}{}", safe(after), ellipsis(cut_after)), head.len()..head.len() + marked.len())
}
