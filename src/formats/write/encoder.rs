//! Games, or the hits in them, as bytes.

use std::sync::Arc;

use super::{
    Plan,
    style::{Embedded, StyledGame},
};
use crate::{
    formats::{
        Format,
        csv::CsvRows,
        epd,
        json::{self, item, rows::JsonRows},
        pgn,
        table::packed::PackedRows,
    },
    game::replay::Game,
    query::{Finder, Needs},
};

/// One thread's means to turn games into bytes for a [`Container`](super::Container) of the same plan.
pub(crate) struct Encoder {
    plan: Arc<Plan>,
    text: String,
    csv: CsvRows,
    json: JsonRows,
    embedded: Embedded,
}

impl Encoder {
    pub fn new(plan: Arc<Plan>) -> Encoder {
        let (csv, json) = (CsvRows::new(plan.raw_csv), JsonRows::new(&plan.columns, plan.format));
        Encoder { plan, text: String::new(), csv, json, embedded: None }
    }

    /// For PGN, with nothing restyled.
    pub fn pgn() -> Encoder {
        Encoder::new(Arc::new(Plan::new(Format::Pgn)))
    }

    /// Why a game is past a limit of the plan's table, if it is.
    #[inline]
    pub fn refusal(&mut self, game: &Game<'_>) -> Option<String> {
        let Encoder { plan, embedded, .. } = self;
        let columns = Some(&plan.columns).filter(|columns| plan.is_table && columns.may_refuse(game))?;
        columns.refusal(&StyledGame::new(game, &plan.style, false, embedded))
    }

    /// Appends a game. The bytes of any games, joined in any order, are fit for the container.
    pub fn encode(&mut self, game: &Game<'_>, out: &mut Vec<u8>) {
        self.write(game, None, out);
    }

    /// Appends a game's hits, and says how many there are. The plan must be for a table, PGN or EPD.
    pub fn encode_hits(&mut self, game: &Game<'_>, finder: &Finder, out: &mut Vec<u8>) -> u64 {
        self.write(game, Some(finder), out)
    }

    fn write(&mut self, game: &Game<'_>, finder: Option<&Finder>, out: &mut Vec<u8>) -> u64 {
        let Encoder { plan, text, csv, json, embedded } = self;
        let (styled, columns) =
            (&StyledGame::new(game, &plan.style, plan.format == Format::Pgn, embedded), &plan.columns);
        let mut hits = 0;
        text.clear();
        match (plan.format, finder) {
            _ if let Some(presentation) = &plan.presentation => presentation.encode(styled, out),
            (Format::Csv, _) => return columns.rows(styled, finder, text, &mut csv.to(out)),
            (Format::Parquet, _) => return columns.rows(styled, finder, text, &mut PackedRows::new(out)),
            (Format::Json | Format::Jsonl, _) if plan.is_table => {
                return columns.rows(styled, finder, text, &mut json.to(out));
            }
            (Format::Json | Format::Jsonl, _) => {
                item::start_item(out, plan.format);
                json::write::write(out, styled, text);
                item::end_item(out, plan.format);
                return 0;
            }
            (Format::Pgn, None) => pgn::write::write_game(text, styled),
            (Format::Pgn, Some(finder)) => hits = pgn::marked::write_marked(text, styled, finder),
            (Format::Epd, None) => epd::write::write_game(text, styled),
            (Format::Epd, Some(finder)) => finder.hits(game, Needs::default(), |ply, _| {
                epd::write::write_and_step(text, styled, &mut ply.cursor().clone(), ply.spelling());
                hits += 1;
            }),
        }
        out.extend_from_slice(text.as_bytes());
        hits
    }
}
