//! Games, or the hits in them, in the form in which a file holds them.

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
        parquet::part::GroupPart,
        pgn, shogi,
        table::packed::PackedRows,
    },
    game::replay::Game,
    query::{Finder, Needs},
};

/// Some games or hits, as an [`Encoder`] makes them for a [`Container`](super::Container).
#[derive(Default)]
pub(crate) struct Encoded {
    /// For any format but Parquet.
    pub bytes: Vec<u8>,
    pub(super) columns: Option<GroupPart>,
}

impl Encoded {
    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.columns.as_ref().map_or(0, GroupPart::size)
    }
}

/// One thread's means to encode games for a [`Container`](super::Container) of the same plan.
pub(crate) struct Encoder {
    plan: Arc<Plan>,
    text: String,
    csv: CsvRows,
    json: JsonRows,
    embedded: Embedded,
    /// How full the last buffer got. The next is made as large, so that it need not be copied as it grows.
    last_size: usize,
}

impl Encoder {
    pub fn new(plan: Arc<Plan>) -> Encoder {
        let csv = CsvRows::new(plan.raw_csv);
        let json = JsonRows::new(&plan.columns, plan.format);
        Encoder { plan, text: String::new(), csv, json, embedded: None, last_size: 0 }
    }

    /// For PGN, with nothing restyled.
    pub fn pgn() -> Encoder {
        Encoder::new(Arc::new(Plan::new(Format::Pgn)))
    }

    /// Why a game is past a limit of the plan's table, or has no place in its format.
    #[inline]
    pub fn refusal(&mut self, game: &Game<'_>) -> Option<String> {
        let Encoder { plan, embedded, .. } = self;
        if plan.format.is_for_shogi() {
            return shogi::refusal(game, plan.format);
        }
        if !plan.is_table || !plan.columns.may_refuse(game) {
            return None;
        }
        plan.columns.refusal(&StyledGame::new(game, &plan.style, false, embedded))
    }

    pub fn encode(&mut self, game: &Game<'_>, out: &mut Encoded) {
        self.encode_any(game, None, out);
    }

    /// Adds a game's hits, and says how many there are. The plan must be for a table, PGN or EPD.
    pub fn encode_hits(&mut self, game: &Game<'_>, finder: &Finder, out: &mut Encoded) -> u64 {
        self.encode_any(game, Some(finder), out)
    }

    /// Appends a game as bytes, even for Parquet. Those of any games, joined in any order, are fit for the container.
    pub fn encode_bytes(&mut self, game: &Game<'_>, out: &mut Vec<u8>) {
        self.write(game, None, out);
    }

    /// Encodes a game, or with a finder its hits. Gives the number of hits.
    fn encode_any(&mut self, game: &Game<'_>, finder: Option<&Finder>, out: &mut Encoded) -> u64 {
        let Encoder { plan, text, embedded, .. } = self;
        if plan.format != Format::Parquet {
            if out.bytes.is_empty() {
                out.bytes.reserve(self.last_size + self.last_size / 8);
            }
            let hits = self.write(game, finder, &mut out.bytes);
            self.last_size = out.bytes.len();
            return hits;
        }
        let part = out.columns.get_or_insert_with(|| plan.spare_parts.take(plan.columns.names().count()));
        plan.columns.rows(&StyledGame::new(game, &plan.style, false, embedded), finder, text, &mut part.sink())
    }

    /// The same, as bytes.
    fn write(&mut self, game: &Game<'_>, finder: Option<&Finder>, out: &mut Vec<u8>) -> u64 {
        let Encoder { plan, text, csv, json, embedded, .. } = self;
        let styled = &StyledGame::new(game, &plan.style, plan.format == Format::Pgn, embedded);
        let columns = &plan.columns;
        let mut hits = 0;
        text.clear();
        match (plan.format, finder) {
            _ if let Some(presentation) = &plan.presentation => presentation.encode(styled, out),
            (Format::Csv, _) => return columns.rows(styled, finder, text, &mut csv.to(out)),
            (Format::Parquet, _) => return columns.rows(styled, finder, text, &mut PackedRows(out)),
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
            (Format::Pgn, Some(finder)) if plan.starts_at_hits => {
                finder.hits(game, Needs::default(), |ply, is_variation| {
                    pgn::write::write_rest(text, styled, ply.cursor(), is_variation);
                    hits += 1;
                });
            }
            (Format::Pgn, Some(finder)) => hits = pgn::marked::write_marked(text, styled, finder),
            (Format::Kif, _) => shogi::kif::write::write_game(text, styled),
            (Format::Csa, _) => shogi::csa::write::write_game(text, styled),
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
