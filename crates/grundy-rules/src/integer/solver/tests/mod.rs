mod agreement;
mod forms;
mod limits;
mod loops;
mod model;
mod random;

use super::Tuning;

const TUNINGS: [Tuning; 4] = [
    Tuning { native: false, runs: false },
    Tuning { native: false, runs: true },
    Tuning { native: true, runs: false },
    Tuning { native: true, runs: true },
];
