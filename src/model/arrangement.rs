//! Lays a model's states out as a table, and finds an order in which to fill it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Literal;
use super::graph::{Graph, StateKind};
use crate::solve::{Cells, TableAxis, TableLayout};

/// An axis of integers keeps its unused values if it has at most this many, or this many for each used value.
const FREE_AXIS_LENGTH: usize = 60;
const MAX_LENGTH_PER_VALUE: usize = 4;
/// Likewise, for the cells of a table and its states. A sparser table becomes a list.
const FREE_CELL_COUNT: usize = 700;
const MAX_CELLS_PER_STATE: usize = 40;
/// A table whose slices average fewer states than this becomes a list too.
const MIN_STATES_PER_SLICE: usize = 2;
/// One row of labels that are not consecutive integers cannot wrap, so a longer one becomes a list.
const MAX_LABELLED_ROW_LENGTH: usize = 25;
const MAX_LABEL_CHARACTERS: usize = 8;
/// An axis with a larger integer has labels, so that its ticks cannot overflow, nor be rounded by the page's script.
const MAX_AXIS_MAGNITUDE: u64 = 1 << 50;
/// Trying each direction of more arguments than this would be slow.
const MAX_ORDERED_ARGUMENTS: usize = 5;

/// The order in which the table method fills the cells.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TableOrder {
    /// Nested loops, the outermost first: each argument's name, and whether it ascends.
    Loops { loops: Vec<(String, bool)> },
    /// By increasing `end − start`.
    Length { start: String, end: String },
    /// As the top-down method completes them.
    Completion,
}

/// One argument that varies.
struct Dimension<'a> {
    name: &'a str,
    index: usize,
    /// Its distinct values, in ascending order.
    values: Vec<&'a Literal>,
    /// For each state, the index of its argument in `values`.
    ranks: Vec<u32>,
}

impl Dimension<'_> {
    /// Returns the least value and the length, if the axis is to have every integer between its ends.
    fn get_integer_range(&self) -> Option<(i64, usize)> {
        let (start, end) = (
            self.values.first()?.to_integer()?,
            self.values.last()?.to_integer()?,
        );
        if start.unsigned_abs().max(end.unsigned_abs()) > MAX_AXIS_MAGNITUDE {
            return None;
        }
        let length = usize::try_from(end - start + 1).ok()?;
        let is_integer = self.values.iter().all(|value| value.to_integer().is_some())
            && self
                .values
                .iter()
                .any(|value| matches!(value, Literal::Int(_)));
        (is_integer && length <= FREE_AXIS_LENGTH.max(MAX_LENGTH_PER_VALUE * self.values.len()))
            .then_some((start, length))
    }

    fn get_length(&self) -> usize {
        self.get_integer_range()
            .map_or(self.values.len(), |(_, length)| length)
    }

    /// Returns the axis, and the coordinate of each of `values`.
    fn create_axis(&self, has_labels: bool) -> (TableAxis, Vec<u32>) {
        let mut axis = TableAxis {
            title: self.name.to_owned(),
            ..TableAxis::default()
        };
        let Some((start, length)) = self.get_integer_range() else {
            axis.labels = self
                .values
                .iter()
                .map(|value| value.format_abridged())
                .collect();
            return (axis, (0..self.values.len() as u32).collect());
        };
        axis.start = start;
        if has_labels {
            axis.labels = (0..length)
                .map(|coordinate| axis.format_label(coordinate))
                .collect();
        }
        (
            axis,
            self.values
                .iter()
                .map(|value| (value.to_integer().unwrap_or(start) - start) as u32)
                .collect(),
        )
    }
}

pub struct Arrangement<'a> {
    graph: &'a Graph,
    /// The states that have cells, which is all but the entry point.
    states: std::ops::Range<usize>,
    dimensions: Vec<Dimension<'a>>,
}

impl<'a> Arrangement<'a> {
    pub fn new(graph: &'a Graph, names: &[&'a str]) -> Self {
        let states = usize::from(graph.states[0].kind == StateKind::Entry)..graph.states.len();
        let create_dimension = |(index, name)| {
            let mut values: Vec<&Literal> = graph.states[states.clone()]
                .iter()
                .map(|state| &state.arguments[index])
                .collect();
            values.sort_unstable_by(|left, right| left.compare(right));
            values.dedup_by(|left, right| left.compare(right).is_eq());
            let get_rank = |argument: &Literal| {
                values.partition_point(|value| value.compare(argument).is_lt()) as u32
            };
            let ranks = graph
                .states
                .iter()
                .map(|state| state.arguments.get(index).map_or(0, get_rank))
                .collect();
            Dimension {
                name,
                index,
                values,
                ranks,
            }
        };
        let mut dimensions: Vec<_> = names
            .iter()
            .copied()
            .enumerate()
            .map(create_dimension)
            .collect();
        dimensions.retain(|dimension| dimension.values.len() > 1);
        Self {
            graph,
            states,
            dimensions,
        }
    }

    /// Returns, for each of `arity` arguments, whether it is the same collection or string in several states.
    pub fn list_constant_collections(&self, arity: usize) -> Vec<bool> {
        let is_constant_collection = |index: usize| {
            let argument = &self.graph.states[self.states.start].arguments[index];
            self.dimensions
                .iter()
                .all(|dimension| dimension.index != index)
                && (argument.get_items().is_some() || matches!(argument, Literal::Str(_)))
        };
        (0..arity)
            .map(|index| self.states.len() > 1 && is_constant_collection(index))
            .collect()
    }

    pub fn create_layout(&self, format_state: impl Fn(usize) -> String) -> TableLayout {
        self.create_table().unwrap_or_else(|| {
            let mut states: Vec<_> = self.states.clone().collect();
            states.sort_by_cached_key(|&state| {
                self.dimensions
                    .iter()
                    .map(|dimension| dimension.ranks[state])
                    .collect::<Vec<_>>()
            });
            // A model that makes no call has only its entry point to list.
            states.extend(states.is_empty().then_some(0));
            let mut cells = vec![None; self.graph.states.len()];
            (0..)
                .zip(&states)
                .for_each(|(row, &state)| cells[state] = Some((0, row)));
            TableLayout {
                columns: TableAxis {
                    labels: vec!["value".into()],
                    ..TableAxis::default()
                },
                rows: Some(TableAxis {
                    labels: states.into_iter().map(format_state).collect(),
                    ..TableAxis::default()
                }),
                is_list: true,
                cells: Cells::Indexed(cells),
                ..TableLayout::default()
            }
        })
    }

    /// The two arguments with the most values are the axes. The first runs down, as in a textbook.
    fn create_table(&self) -> Option<TableLayout> {
        let mut axes: Vec<_> = self.dimensions.iter().collect();
        axes.sort_by_key(|dimension| std::cmp::Reverse(dimension.values.len()));
        let mut others = axes.split_off(axes.len().min(2));
        for dimensions in [&mut axes, &mut others] {
            dimensions.sort_by_key(|dimension| dimension.index);
        }
        let (across, down) = match axes[..] {
            [only]
                if only.get_integer_range().is_some()
                    || only.values.len() <= MAX_LABELLED_ROW_LENGTH =>
            {
                (only, None)
            }
            // A tall table of a few columns is easier to read on its side.
            [first, second]
                if second.get_length() <= 4 && first.get_length() > 2 * second.get_length() =>
            {
                (first, Some(second))
            }
            [first, second] => (second, Some(first)),
            _ => return None,
        };
        let is_short = |value: &&Literal| {
            value.get_items().is_none()
                && (value.to_integer().is_some()
                    || value.format_abridged().chars().count() <= MAX_LABEL_CHARACTERS)
        };
        let get_slice_key = |state: usize| {
            others
                .iter()
                .map(|dimension| dimension.ranks[state])
                .collect::<Vec<_>>()
        };
        let mut slices: BTreeMap<_, _> = self
            .states
            .clone()
            .map(|state| (get_slice_key(state), 0))
            .collect();
        (0..)
            .zip(slices.values_mut())
            .for_each(|(index, slice)| *slice = index);
        let cell_count = across
            .get_length()
            .saturating_mul(down.map_or(1, Dimension::get_length))
            .saturating_mul(slices.len());
        if cell_count > FREE_CELL_COUNT.max(MAX_CELLS_PER_STATE * self.states.len())
            || self.states.len() < MIN_STATES_PER_SLICE * slices.len()
            || !self
                .dimensions
                .iter()
                .all(|dimension| dimension.values.iter().all(is_short))
        {
            return None;
        }
        let (columns, column_of) = across.create_axis(!others.is_empty());
        let (rows, row_of) = down.map(|down| down.create_axis(false)).unzip();
        let width = across.get_length() as u32;
        let locate = |state: usize| {
            let row = down
                .zip(row_of.as_ref())
                .map_or(0, |(down, row_of)| row_of[down.ranks[state] as usize]);
            self.states.contains(&state).then(|| {
                (
                    slices[&get_slice_key(state)] * width + column_of[across.ranks[state] as usize],
                    row,
                )
            })
        };
        let format_slice = |key: &Vec<u32>| {
            let format_part = |(dimension, &rank): (&&Dimension, &u32)| {
                format!(
                    "{} = {}",
                    dimension.name,
                    dimension.values[rank as usize].format_abridged()
                )
            };
            others
                .iter()
                .zip(key)
                .map(format_part)
                .collect::<Vec<_>>()
                .join(", ")
        };
        Some(TableLayout {
            columns,
            rows,
            slice_names: slices
                .keys()
                .filter(|key| !key.is_empty())
                .map(format_slice)
                .collect(),
            is_list: false,
            cells: Cells::Indexed((0..self.graph.states.len()).map(locate).collect()),
        })
    }

    /// Iterates over each state with each state that it calls.
    fn iter_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let graph = self.graph;
        self.states.clone().flat_map(move |state| {
            let actions = graph.actions[graph.states[state].actions.clone()].iter();
            actions
                .flat_map(|action| action.calls.clone())
                .map(move |call| (state, graph.calls[call as usize].0 as usize))
        })
    }

    /// Returns the simplest order in which every state follows those that it calls, with the states in that order.
    pub fn find_order(&self) -> Option<(TableOrder, Vec<u32>)> {
        let (order, mut states) = self
            .find_length_order()
            .or_else(|| self.find_loop_order())?;
        states.extend((self.states.start > 0).then_some(0));
        Some((order, states))
    }

    fn sort_states<K: Ord>(&self, get_key: impl Fn(usize) -> K) -> Option<Vec<u32>> {
        self.iter_edges()
            .all(|(state, subproblem)| get_key(subproblem) < get_key(state))
            .then(|| {
                let mut states: Vec<_> = self.states.clone().map(|state| state as u32).collect();
                states.sort_by_cached_key(|&state| get_key(state as usize));
                states
            })
    }

    /// Recognises intervals: each end moves inwards by itself, and they do not cross.
    fn find_length_order(&self) -> Option<(TableOrder, Vec<u32>)> {
        let [start, end] = &self.dimensions[..] else {
            return None;
        };
        start.get_integer_range().and(end.get_integer_range())?;
        let get_ends = |state: usize| {
            [start, end].map(|dimension| {
                i128::from(
                    dimension.values[dimension.ranks[state] as usize]
                        .to_integer()
                        .unwrap_or(0),
                )
            })
        };
        let get_key = |state| (get_ends(state)[1] - get_ends(state)[0], get_ends(state)[0]);
        let is_fixed = |dimension: &Dimension| {
            self.iter_edges()
                .any(|(state, subproblem)| dimension.ranks[state] == dimension.ranks[subproblem])
        };
        let is_nested = |(state, subproblem): (usize, usize)| {
            start.ranks[subproblem] >= start.ranks[state]
                && end.ranks[subproblem] <= end.ranks[state]
        };
        let is_interval = self.states.clone().all(|state| get_key(state).0 >= -1)
            && self.iter_edges().all(is_nested)
            && is_fixed(start)
            && is_fixed(end);
        let states = self.sort_states(get_key).filter(|_| is_interval)?;
        Some((
            TableOrder::Length {
                start: start.name.into(),
                end: end.name.into(),
            },
            states,
        ))
    }

    fn find_loop_order(&self) -> Option<(TableOrder, Vec<u32>)> {
        let count = self.dimensions.len();
        let is_numeric = |dimension: &Dimension| {
            dimension
                .values
                .iter()
                .all(|value| value.to_integer().is_some())
        };
        if !(1..=MAX_ORDERED_ARGUMENTS).contains(&count) || !self.dimensions.iter().all(is_numeric)
        {
            return None;
        }
        // Each argument in turn is the outermost loop. A set bit of `directions` makes a loop descend.
        let mut candidates = (0..count).flat_map(|outermost| {
            (0..1 << count).map(move |directions: usize| (outermost, directions))
        });
        candidates.find_map(|(outermost, directions)| {
            let indices = [outermost]
                .into_iter()
                .chain((0..count).filter(|&index| index != outermost));
            let loops: Vec<_> = indices
                .enumerate()
                .map(|(depth, index)| {
                    (
                        &self.dimensions[index],
                        directions >> (count - 1 - depth) & 1 == 0,
                    )
                })
                .collect();
            let states = self.sort_states(|state| {
                let mut key = [0; MAX_ORDERED_ARGUMENTS];
                for (part, (dimension, is_ascending)) in key.iter_mut().zip(&loops) {
                    *part = if *is_ascending {
                        dimension.ranks[state]
                    } else {
                        !dimension.ranks[state]
                    };
                }
                key
            })?;
            Some((
                TableOrder::Loops {
                    loops: loops
                        .iter()
                        .map(|(dimension, is_ascending)| (dimension.name.to_owned(), *is_ascending))
                        .collect(),
                },
                states,
            ))
        })
    }
}
