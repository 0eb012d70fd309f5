//! The narrow strips in which a sample's far points lie, and what those hold in a larger box.

use grundy_logic::Sample;

const LEAST_ANGLE_BETWEEN_RAYS: f64 = 0.02;
/// Fewer points say little of a strip's direction.
const FEWEST_POINTS: usize = 32;
/// Of all strips together, each along the axis of its smaller coordinate.
const WIDEST: f64 = 32.0;
/// How many times as far from its line as any known point a strip reaches. Losses stray from a line
/// in long runs, so the next ones often lie twice as far.
const MARGIN: f64 = 4.0;

/// The far points of a sample, seen on two axes, in groups that each lie in one direction.
pub(crate) fn rays(sample: &Sample, axes: [usize; 2]) -> Vec<Vec<[f64; 2]>> {
    let points = sample.members.iter().map(|point| axes.map(|axis| point[axis] as f64));
    let mut far: Vec<_> = points.filter(|[a, b]| 8.0 * (a + b) > sample.side as f64).collect();
    let angle = |[a, b]: &[f64; 2]| b / (a + b);
    far.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    far.chunk_by(|a, b| angle(b) - angle(a) < LEAST_ANGLE_BETWEEN_RAYS).map(Vec::from).collect()
}

/// The line that fits a ray best, as its smaller coordinate in terms of its larger.
pub(crate) struct Line {
    /// The axis of the larger.
    long: usize,
    /// At most about 1.
    pub slope: f64,
    intercept: f64,
    /// The points' mean distance from the line, over their spread along it.
    pub error: f64,
}

impl Line {
    pub fn through(points: &[[f64; 2]]) -> Self {
        let count = points.len() as f64;
        let mean = [0, 1].map(|axis| points.iter().map(|it| it[axis]).sum::<f64>() / count);
        let moment = |a: usize, b: usize| -> f64 {
            points.iter().map(|it| (it[a] - mean[a]) * (it[b] - mean[b])).sum()
        };
        let (long, short) = if mean[0] > mean[1] { (0, 1) } else { (1, 0) };
        let slope = moment(long, short) / moment(long, long);
        let scatter = (moment(short, short) - slope * moment(long, short)).max(0.0) / count;
        let error = (scatter / moment(long, long)).sqrt();
        Self { long, slope, intercept: mean[short] - slope * mean[long], error }
    }

    fn at(&self, long: f64) -> f64 {
        self.intercept + self.slope * long
    }
}

/// The positions near a ray.
pub(crate) struct Strip {
    line: Line,
    /// How far it reaches to each side of the line.
    reach: f64,
}

impl Strip {
    /// `None` unless the sample has two axes, and narrow strips hold all its far points.
    pub fn all_of(sample: &Sample) -> Option<Vec<Self>> {
        let strip = |ray: &Vec<[f64; 2]>| {
            let line = Line::through(ray);
            let off = |point: &[f64; 2]| (point[1 - line.long] - line.at(point[line.long])).abs();
            // Rounding must not lose the points of a ray that is exactly straight.
            let reach = ray.iter().map(off).fold(0.01, f64::max) * MARGIN;
            (ray.len() >= FEWEST_POINTS).then_some(Self { line, reach })
        };
        let rays = (sample.arity == 2).then(|| rays(sample, [0, 1]))?;
        let strips: Vec<_> = rays.iter().map(strip).collect::<Option<_>>()?;
        (strips.iter().map(|it| 2.0 * it.reach).sum::<f64>() <= WIDEST).then_some(strips)
    }

    /// Its points in the box with this side.
    pub fn points(&self, side: i64) -> impl Iterator<Item = [i64; 2]> {
        (0..side).flat_map(move |long| {
            let middle = self.line.at(long as f64);
            let (low, high) = ((middle - self.reach).ceil(), (middle + self.reach).floor());
            let point =
                move |short| if self.line.long == 0 { [long, short] } else { [short, long] };
            ((low as i64).max(0)..side.min(high as i64 + 1)).map(point)
        })
    }
}
