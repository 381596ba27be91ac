use super::*;
use crate::game::{
    record::Batch,
    replay::{Detail, Game, Replayer},
};

fn replayed<T>(pgn: &str, look: impl Fn(&Game<'_>) -> T) -> T {
    let mut batch = Batch::default();
    batch.push_pgn(pgn, None);
    let record = batch.records().next().unwrap();
    look(&Replayer::new(Default::default()).replay(record, Detail::Codes))
}

/// A game of knights' moves with these comments, which `|` separates.
fn with_game<T>(tags: &str, comments: &str, result: &str, look: impl Fn(&Game<'_>) -> T) -> T {
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().zip(comments.split('|'));
    let moves: String = moves.map(|(mv, comment)| format!("{mv} {{{comment}}} ")).collect();
    replayed(&format!("[Event \"?\"]\n{tags}\n\n{moves}{result}"), look)
}

fn control(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("[TimeControl \"{text}\"]") }
}

/// One figure of each move, with `-` for none.
fn column<T: ToString>(tags: &str, comments: &str, result: &str, figure: fn(Annotation) -> Option<T>) -> String {
    with_game(tags, comments, result, |game| {
        let shown = |mv: &annotations::AnnotatedMove| figure(mv.annotation).map_or("-".into(), |it| it.to_string());
        Annotations::of(game).main_line().iter().map(shown).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn scores_are_turned_to_whites_side() {
    for (comments, result, expected) in [
        ("[%eval 0.35,18]|[%eval -1636,19]|[%eval 32762,0]|[%eval #-3,20]", "*", "35 -1636 #5 #-3"),
        ("+1.00/15 1.3s|-0.90/\n15 1s|+M5/30 0.01s|-M4/30 0s, White wins", "1-0", "100 90 #3 #2"),
        ("+0.60/9 1s|+0.55/9 1s|+0.70/9 1s|+0.50/9 1s", "1/2-1/2", "60 -55 70 -50"),
        ("+2.60/9 1s|+2.55/9 1s|+3.70/9 1s|+4.50/9 1s", "1-0", "260 255 370 450"),
        ("+2.00/9 1s|-2.00/9 1s|+2.00/9 1s|+M4/9 1s|+M3/9 1s|+M2/9 1s", "1-0", "200 -200 200 #2 #2 #1"),
        ("|-1.75/12 3||-9.85/13 4", "0-1", "- -175 - -985"),
        ("|-1.75/12 3||-1.85/13 4", "0-1", "- - - -"),
        ("0.30/13 15s|0.25/13 12s|-0.10/9 3s|-0.20/9 3s", "1/2-1/2", "30 25 -10 -20"),
        ("+9995.00/9 1s", "*", "999500"),
        ("+0.16/17/932682 338ms|-0.28/16/589355 221ms|+M3/9, 0.3s", "*", "16 28 #3"),
        ("0.40/20 31|0.35/22 40 (Nc6)|-0.10/9 3|-0.20/9 3", "*", "40 35 -10 -20"),
        ("-0.40/20 31|-1.35/22 40|-2.10/9 3|-3.20/9 3", "0-1", "-40 -135 -210 -320"),
        ("+0,10/7|-0,08/8 1:04|+1000,02/9 0,1|-1000,01/9", "1-0", "10 8 #2 #1"),
        ("+0.40/20 31|+0.35/22 40|+0.45/9 3|+0.00/9 3", "*", "40 - 45 0"),
        ("(g1f3 g8f6) +0.20/6 1|(g8f6) -0.15/6 1|(f3g1) +M2/6 0", "*", "20 15 #2"),
        ("+0.41 15/22 310 250112|-0.38 14/20 295 240001", "*", "41 38"),
        ("ev=0.46, d=9, wv=0.46,|d=9, pv=e5 d4, wv=-M3,", "*", "46 #-2"),
        ("1/2 was agreed|4.5/7 so far|- 67/449", "*", "- - -"),
    ] {
        let shown = |it: Annotation| it.mate().map(|n| format!("#{n}")).or(it.centipawns().map(|n| n.to_string()));
        assert_eq!(column("", comments, result, shown), expected, "{comments}");
    }
}

#[test]
fn clocks_are_in_seconds_or_left_out() {
    for (tag, comments, expected) in [
        ("", "[%clk 0:24:55.5]|[%clk 1:\n00:00]|[%clk 59:50]|[%clk 1:2:3:4]", "1495.5 3600 3590 -"),
        ("7200", "[%clk 1:59]|[%clk 1:58]", "7140 7080"),
        ("180", "[%clk 2:58]|[%clk 2:57]", "178 177"),
        ("", "[%clk 2:58]|[%clk 2:57]", "- -"),
        ("90+30", "[%clk 90:25]|[%clk 89:57]", "5425 5397"),
        ("180+0", "0:02:58|0:02:59|0:02:55", "178 179 175"),
        ("180+0", "0:00:02|0:00:01|0:00:05", "- - -"),
        ("", "04:32.282|00:41.578", "- -"),
        ("", "-0.30/12 0.2s, tl=9.5s|+0.30/12 0.2s", "9.5 -"),
        ("", "d=9, tl=60250,|ev=0.1, tl=02:28:30,", "60.25 8910"),
    ] {
        assert_eq!(column(&control(tag), comments, "*", |it| it.clock), expected, "{comments}");
    }
}

#[test]
fn time_spent_is_given_or_follows_from_the_clocks() {
    let clocks = |times: &str| times.split(' ').map(|time| format!("[%clk 0:{time}]")).collect::<Vec<_>>().join("|");
    for (tag, comments, expected) in [
        ("", "[%emt 0:\n00:51]|0.001s|+0.33/16, 0.391s|+0.1/9 338ms".into(), "51 0.001 0.391 0.338"),
        ("60+1", "+0.4/19 1830 920113|-0.3/21 2950 1400500".into(), "1.83 2.95"),
        ("10", "+0.40/19 1830|-0.30/21 2950".into(), "1.83 2.95"),
        ("60+1", "+0.40/19 1830|-0.30/21 2950".into(), "- -"),
        ("120+1", "+0,40/19 1,8|-0,30/21 1:04".into(), "1.8 64"),
        ("180+2", clocks("03:00 03:00 02:57 03:01.7 03:14"), "- - 5 0.3 -"),
        ("180+2", clocks("01:30 03:00 01:26 02:55"), "- - 4 7"),
        ("180+2", clocks("01:30.03 03:00 01:28"), "- - 2.03"),
        ("3+2", clocks("03:00 03:00 02:57"), "- - 5"),
        ("2/600:300+5", clocks("09:50 09:40 14:30 09:00 14:20"), "- - 20 - 15"),
        ("", clocks("03:00 03:00 02:57"), "- - -"),
    ] {
        assert_eq!(column(&control(tag), &comments, "*", |it| it.seconds_spent), expected, "{comments}");
    }
}

#[test]
fn losses_are_capped_and_judged() {
    let comments = ["0.15", "0.75", "-0.4", "6", "#-2", "#-1", "-8", "-12", "#0"].map(|eval| format!("[%eval {eval}]"));
    assert_eq!(column("", &comments.join("|"), "*", |it| it.eval_loss), "- 60 115 640 1600 0 0 0 0");
    let judged = column("", &comments.join("|"), "*", |it| it.judgement.map(Judgement::as_str));
    assert_eq!(judged, "- inaccuracy mistake blunder blunder - - - -");
}

#[test]
fn moves_in_variations_have_their_own_comments() {
    let text = "1. e4 {+0.30/9 1s} e5 (1... c5 {-0.20/9 2s} 2. c3 (2. d4 {+0.10/9 3s})) 2. d4 {[%eval 0.4]} *";
    let scores = replayed(text, |game| {
        let annotations = Annotations::of(game);
        (0..game.record.tokens.len()).filter_map(|token| annotations.get(token).centipawns()).collect::<Vec<_>>()
    });
    assert_eq!(scores, [30, 20, 10, 40]);
}

#[test]
fn speed_follows_the_time_control_in_its_true_unit() {
    for (tags, comments, expected) in [
        (control("90+30"), "[%clk 1:30:25]", Some("classical")),
        (control("90+30") + "[WhiteFideId \"1\"]", "", Some("classical")),
        (control("90+0"), "[%clk 0:01:30]", Some("bullet")),
        (control("3+2"), "[%clk 0:03:02]", Some("blitz")),
        (control("15 min. + 10 s. per move"), "", Some("rapid")),
        (control("15 minutes + 30 seconds increment per move, starting from move 1"), "", Some("classical")),
        (control("40/7200:20/3600:900+30"), "", Some("classical")),
        (control("21600"), "", Some("correspondence")),
        (control("1/86400"), "", Some("correspondence")),
        (control("-"), "", Some("correspondence")),
        (control("NaN"), "", None),
    ] {
        assert_eq!(with_game(&tags, comments, "*", |game| speed(&game.record)), expected, "{tags}");
    }
}
