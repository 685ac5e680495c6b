// One hot indirect call. The argument is the number of rounds.
use std::hint::black_box;

fn common_step(state: u32) -> u32 {
    state.wrapping_mul(33).wrapping_add(7)
}

fn rare_step(state: u32) -> u32 {
    state / 3 + 1
}

fn main() {
    let rounds: u32 = std::env::args().nth(1).unwrap().parse().unwrap();
    let steps: [fn(u32) -> u32; 2] = [common_step, rare_step];
    let mut state = 1;
    for round in 1..=rounds {
        state = black_box(steps)[usize::from(round % 100 == 0)](state);
    }
    println!("{state}");
}
