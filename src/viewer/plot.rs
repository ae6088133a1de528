//! The panel's plot of GPU time: a bar for each recent tick, stacked by stage.

use std::collections::VecDeque;

use egui::{Color32, Rect, RichText, Ui, pos2, vec2};

use crate::StepStats;

const PLOTTED_TICKS: usize = 110;
/// The plot's height in points.
const HEIGHT: f32 = 60.0;
/// The step in hue between stages, in turns. The golden angle keeps any number of them apart.
const HUE_STEP: f32 = 0.382;

struct Bar {
    tick: u64,
    /// The milliseconds of each stage that had been seen by that tick.
    times: Vec<f32>,
}

#[derive(Default)]
pub struct StagePlot {
    /// The names of the stages, in the order in which they were first seen.
    stages: Vec<&'static str>,
    /// The last ticks, oldest first.
    bars: VecDeque<Bar>,
}

fn color_of(stage: usize) -> Color32 {
    egui::ecolor::Hsva::new((HUE_STEP * stage as f32).fract(), 0.7, 0.8, 1.0).into()
}

impl StagePlot {
    /// Adds a bar for a tick, unless that tick was the last to be added.
    pub fn add(&mut self, stats: &StepStats) {
        if self.bars.back().is_some_and(|bar| bar.tick == stats.tick) {
            return;
        }
        for (name, _) in &stats.stage_times {
            if !self.stages.contains(name) {
                self.stages.push(name);
            }
        }
        let milliseconds_of = |stage| {
            let entry = stats.stage_times.iter().find(|(name, _)| name == stage);
            entry.map_or(0.0, |(_, time)| 1e3 * time.as_secs_f32())
        };
        self.bars.push_back(Bar { tick: stats.tick, times: self.stages.iter().map(milliseconds_of).collect() });
        if self.bars.len() > PLOTTED_TICKS {
            self.bars.pop_front();
        }
    }

    pub fn show(&self, ui: &mut Ui, width: f32) {
        if self.stages.is_empty() {
            ui.weak("This device cannot time the stages.");
            return;
        }
        self.show_bars(ui, width);
        self.show_legend(ui);
    }

    /// The milliseconds at the top of the plot, which is 30% above the slowest tick that counts. The slowest fifth of
    /// the ticks do not count, since they may have compiled a kernel.
    fn full_scale(&self) -> f32 {
        let mut totals: Vec<f32> = self.bars.iter().map(|bar| bar.times.iter().sum()).collect();
        totals.sort_by(f32::total_cmp);
        1.3 * totals[totals.len() * 4 / 5].max(1e-3)
    }

    fn show_bars(&self, ui: &mut Ui, width: f32) {
        let full_scale = self.full_scale();
        let bar_width = width / PLOTTED_TICKS as f32;
        let (response, painter) = ui.allocate_painter(vec2(width, HEIGHT), egui::Sense::hover());
        let area = response.rect;
        painter.rect_filled(area, 0.0, Color32::from_gray(12));
        for (index, bar) in self.bars.iter().enumerate() {
            let left = area.left() + bar_width * index as f32;
            let mut bottom = area.bottom();
            for (stage, time) in bar.times.iter().enumerate() {
                let top = bottom - area.height() * time / full_scale;
                let segment = Rect::from_two_pos(pos2(left, bottom), pos2(left + bar_width, top));
                painter.rect_filled(segment, 0.0, color_of(stage));
                bottom = top;
            }
        }
    }

    /// Lists the times of the last tick.
    fn show_legend(&self, ui: &mut Ui) {
        let Some(last) = self.bars.back() else { return };
        ui.horizontal_wrapped(|ui| {
            ui.small(format!("{:.2} ms:", last.times.iter().sum::<f32>()));
            for (stage, (name, time)) in self.stages.iter().zip(&last.times).enumerate() {
                // A no-break space keeps each name with its time.
                ui.label(RichText::new(format!("{name}\u{a0}{time:.2}")).small().color(color_of(stage)));
            }
        });
    }
}
