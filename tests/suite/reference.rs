//! The games again, by brute force on slices, sharing no code with the library.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub game: &'a str,
    pub piles: &'a [i64],
    pub factor: usize,
    pub m: usize,
    /// Where in the whole row the piles begin.
    pub from: usize,
}

impl<'a> Position<'a> {
    pub fn new(game: &'a str, piles: &'a [i64]) -> Self {
        Self {
            game,
            piles,
            factor: 2,
            m: 1,
            from: 0,
        }
    }

    /// Each legal move's label, gain and result.
    pub fn moves(self) -> Vec<(String, i64, Self)> {
        let (piles, n) = (self.piles, self.piles.len());
        let front = |most: usize| {
            let take = |x: usize| {
                (
                    x.to_string(),
                    piles[..x].iter().sum(),
                    Self {
                        piles: &piles[x..],
                        m: self.m.max(x),
                        from: self.from + x,
                        ..self
                    },
                )
            };
            (1..=most.min(n)).map(take).collect()
        };
        match self.game {
            "stone-game-2" => front(self.factor * self.m),
            "stone-game-3" => front(3),
            "stone-game" if n == 0 => Vec::new(),
            "stone-game" => {
                let left = (
                    "L".into(),
                    piles[0],
                    Self {
                        piles: &piles[1..],
                        from: self.from + 1,
                        ..self
                    },
                );
                let right = (
                    "R".into(),
                    piles[n - 1],
                    Self {
                        piles: &piles[..n - 1],
                        ..self
                    },
                );
                [left, right].into_iter().take(n).collect()
            }
            other => panic!("{other} is registered, so it needs a reference here"),
        }
    }

    pub fn lead(self) -> i64 {
        self.moves()
            .into_iter()
            .map(|(_, gain, next)| gain - next.lead())
            .max()
            .unwrap_or(0)
    }

    pub fn total(self) -> i64 {
        (self.piles.iter().sum::<i64>() + self.lead()) / 2
    }

    /// What the game's `dp` gives.
    pub fn value(self) -> i64 {
        if self.game == "stone-game-2" {
            self.total()
        } else {
            self.lead()
        }
    }

    /// The mover's lead after this move and perfect play.
    pub fn worth(self, choice: usize) -> i64 {
        let (_, gain, next) = self.moves()[choice].clone();
        gain - next.lead()
    }

    /// The positions of the piles that this move takes.
    pub fn taken(self, choice: usize) -> Range<usize> {
        let next = self.moves()[choice].2;
        if next.from > self.from {
            self.from..next.from
        } else {
            next.end()..self.end()
        }
    }

    fn end(self) -> usize {
        self.from + self.piles.len()
    }

    /// The arguments of `dp`.
    pub fn key(self) -> [usize; 3] {
        [
            self.from,
            self.end(),
            if self.game == "stone-game-2" {
                self.m
            } else {
                0
            },
        ]
    }

    fn is_base_case(self) -> bool {
        match self.game {
            "stone-game-2" => self.piles.len() <= self.factor * self.m,
            "stone-game" => self.piles.len() == 1,
            _ => self.piles.is_empty(),
        }
    }

    /// The first best move at each turn.
    pub fn line(mut self) -> Vec<String> {
        let mut labels = Vec::new();
        while let Some((label, _, next)) = self
            .moves()
            .into_iter()
            .min_by_key(|(_, gain, next)| next.lead() - gain)
        {
            labels.push(label);
            self = next;
        }
        labels
    }

    /// The mover's final lead when it grabs the most and the opponent plays perfectly.
    pub fn greedy_lead(self) -> i64 {
        let Some((_, gain, next)) = self.moves().into_iter().min_by_key(|&(_, gain, _)| -gain)
        else {
            return 0;
        };
        let reply = next
            .moves()
            .into_iter()
            .min_by_key(|(_, gain, after)| after.lead() - gain);
        gain + reply.map_or(0, |(_, gain, after)| after.greedy_lead() - gain)
    }
}

/// The calls of the usual recursive program.
#[derive(Default)]
pub struct Run<'a> {
    pub calls: usize,
    pub hits: Vec<Position<'a>>,
    /// Each state, in the order in which they get their values.
    pub met: Vec<Met<'a>>,
}

pub struct Met<'a> {
    pub position: Position<'a>,
    pub visits: i64,
    pub calls_below: usize,
}

impl<'a> Run<'a> {
    pub fn of(position: Position<'a>, has_memo: bool) -> Self {
        let mut run = Self::default();
        run.call(position, has_memo);
        run
    }

    fn call(&mut self, position: Position<'a>, has_memo: bool) {
        self.calls += 1;
        if let Some(met) = self
            .met
            .iter_mut()
            .find(|met| has_memo && met.position.key() == position.key())
        {
            met.visits += 1;
            return self
                .hits
                .extend((!position.is_base_case()).then_some(position));
        }
        let before = self.calls;
        if !position.is_base_case() {
            position
                .moves()
                .into_iter()
                .for_each(|(_, _, next)| self.call(next, has_memo));
        }
        self.met.push(Met {
            position,
            visits: 1,
            calls_below: self.calls - before,
        });
    }
}

/// Every row of this length with piles from 1 to `most`.
pub fn rows(length: usize, most: i64) -> Vec<Vec<i64>> {
    (0..length).fold(vec![Vec::new()], |rows, _| {
        rows.iter()
            .flat_map(|row| (1..=most).map(move |pile| [&row[..], &[pile]].concat()))
            .collect()
    })
}
