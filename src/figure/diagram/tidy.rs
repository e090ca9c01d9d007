//! A tidy tree layout: subtrees sit as close as their outlines allow, and never overlap.

/// The least and the greatest position that a subtree covers at each depth, from its root down.
type Outline = Vec<(f32, f32)>;

/// Cousins stand this much further apart than siblings.
const FAMILY_GAP: f32 = 16.0;

/// The centre of each node along the axis on which siblings line up, and the extent of the whole.
/// A node comes before its children, and `sizes` include the gap between neighbours.
/// A parent sits `lean` of the way from its first child to its last.
pub fn layout(children: &[Vec<usize>], sizes: &[f32], lean: f32) -> (Vec<f32>, f32) {
    let mut outlines: Vec<Outline> = vec![Vec::new(); sizes.len()];
    let mut positions = vec![0.0; sizes.len()];
    for node in (0..sizes.len()).rev() {
        let mut below = Outline::new();
        for &child in &children[node] {
            let outline = std::mem::take(&mut outlines[child]);
            let overlaps = below
                .iter()
                .zip(&outline)
                .map(|(left, right)| left.1 - right.0);
            let gaps = std::iter::once(0.0).chain(std::iter::repeat(FAMILY_GAP));
            let shift = overlaps
                .zip(gaps)
                .map(|(overlap, gap)| overlap + gap)
                .fold(0.0, f32::max);
            for (depth, (least, most)) in outline.into_iter().enumerate() {
                match below.get_mut(depth) {
                    Some(level) => level.1 = most + shift,
                    None => below.push((least + shift, most + shift)),
                }
            }
            positions[child] = shift;
        }
        let middle = children[node]
            .last()
            .map_or(0.0, |&last| positions[last] * lean);
        children[node]
            .iter()
            .for_each(|&child| positions[child] -= middle);
        outlines[node].push((-sizes[node] / 2.0, sizes[node] / 2.0));
        outlines[node].extend(
            below
                .iter()
                .map(|(least, most)| (least - middle, most - middle)),
        );
    }
    let (least, most) = outlines[0]
        .iter()
        .fold((0.0, 0.0), |all: (f32, f32), level| {
            (all.0.min(level.0), all.1.max(level.1))
        });
    positions[0] = -least;
    for node in 0..sizes.len() {
        children[node]
            .iter()
            .for_each(|&child| positions[child] += positions[node]);
    }
    (positions, most - least)
}
