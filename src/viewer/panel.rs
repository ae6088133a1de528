//! The controls and the figures. Whatever is changed here becomes an `Input`.

use std::collections::VecDeque;
use std::path::PathBuf;

use egui::{Color32, Rect, RichText, Slider, Ui, pos2, vec2};

use super::{Game, Input, Viewer};
use crate::pipeline::stats::StepStats;
use crate::render::{Layers, Tint};

const PLOTTED_TICKS: usize = 110;
const WIDTH: f32 = 220.0;

#[derive(Default)]
pub struct Panel {
    scenes: Option<Vec<PathBuf>>,
    /// In the order in which they were first seen.
    stages: Vec<&'static str>,
    /// The last ticks, with the milliseconds of each stage.
    times: VecDeque<(u64, Vec<f32>)>,
}

fn color_of(stage: usize) -> Color32 {
    egui::ecolor::Hsva::new((0.382 * stage as f32).fract(), 0.7, 0.8, 1.0).into()
}

impl Panel {
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer<impl Game>) -> Vec<Input> {
        let mut inputs = Vec::new();
        let height = context.content_rect().height() - 70.0;
        egui::Window::new("Talus").default_pos([8.0, 8.0]).default_width(WIDTH).resizable(false).show(context, |ui| {
            ui.set_width(WIDTH);
            egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                Some(viewer.game.status()).filter(|status| !status.is_empty()).map(|status| ui.strong(status));
                viewer.message().map(|message| ui.colored_label(Color32::LIGHT_RED, message));
                time(ui, viewer, &mut inputs);
                ui.separator();
                counts(ui, viewer);
                self.plot(ui, viewer.world().stats());
                ui.separator();
                layers(ui, viewer, &mut inputs);
                if let Some(source) = &viewer.source {
                    ui.separator();
                    ui.horizontal_wrapped(|ui| {
                        for path in self.scenes.get_or_insert_with(|| source.neighbors()) {
                            let button = ui.selectable_label(
                                path.file_name() == source.path.file_name(),
                                path.file_stem().unwrap_or_default().to_string_lossy(),
                            );
                            inputs.extend(button.clicked().then(|| Input::Open(path.clone())));
                        }
                    });
                }
                ui.weak("Drag a body, or orbit. Middle: pan. F: shoot. P: pause. Full stop: step. M: slow. R: reload.");
            });
        });
        inputs
    }

    fn plot(&mut self, ui: &mut Ui, stats: &StepStats) {
        if self.times.back().is_none_or(|(tick, _)| *tick != stats.tick) {
            let new: Vec<_> =
                stats.stage_times.iter().map(|(name, _)| *name).filter(|name| !self.stages.contains(name)).collect();
            self.stages.extend(new);
            let time_of = |stage| {
                stats
                    .stage_times
                    .iter()
                    .find(|(name, _)| name == stage)
                    .map_or(0.0, |(_, time)| 1e3 * time.as_secs_f32())
            };
            self.times.push_back((stats.tick, self.stages.iter().map(time_of).collect()));
            self.times.drain(..self.times.len().saturating_sub(PLOTTED_TICKS));
        }
        if self.stages.is_empty() {
            ui.weak("This device cannot time the stages.");
            return;
        }
        // The scale leaves out the few slowest, which may have compiled a kernel.
        let mut totals: Vec<f32> = self.times.iter().map(|(_, times)| times.iter().sum()).collect();
        totals.sort_by(f32::total_cmp);
        let top = 1.3 * totals[totals.len() * 4 / 5].max(1e-3);
        let (response, painter) = ui.allocate_painter(vec2(WIDTH, 60.0), egui::Sense::hover());
        let (area, bar) = (response.rect, WIDTH / PLOTTED_TICKS as f32);
        painter.rect_filled(area, 0.0, Color32::from_gray(12));
        for (column, (_, times)) in self.times.iter().enumerate() {
            let mut corner = area.left_bottom() + vec2(bar * column as f32, 0.0);
            for (stage, time) in times.iter().enumerate() {
                let above = pos2(corner.x, corner.y - area.height() * time / top);
                painter.rect_filled(
                    Rect::from_two_pos(std::mem::replace(&mut corner, above), above + vec2(bar, 0.0)),
                    0.0,
                    color_of(stage),
                );
            }
        }
        let last = self.times.back().map_or(&[][..], |(_, times)| times);
        ui.horizontal_wrapped(|ui| {
            ui.small(format!("{:.2} ms:", last.iter().sum::<f32>()));
            for (stage, (name, time)) in self.stages.iter().zip(last).enumerate() {
                ui.label(RichText::new(format!("{name}\u{a0}{time:.2}")).small().color(color_of(stage)));
            }
        });
    }
}

fn time(ui: &mut Ui, viewer: &Viewer<impl Game>, inputs: &mut Vec<Input>) {
    ui.horizontal(|ui| {
        let buttons = [(if viewer.is_paused { "Play" } else { "Pause" }, 'p'), ("Step", '.'), ("Reload", 'r')];
        let shown = buttons.into_iter().take(2 + usize::from(viewer.source.is_some()));
        inputs.extend(shown.filter(|(label, _)| ui.button(*label).clicked()).map(|(_, key)| Input::Key(key, true)));
    });
    let (mut speed, mut tick) = (viewer.speed, viewer.world().finished_tick());
    ui.spacing_mut().slider_width = 120.0;
    if ui.add(Slider::new(&mut speed, 0.01..=2.0).logarithmic(true).text("speed")).changed() {
        inputs.push(Input::Speed(speed));
    }
    if viewer.timeline().is_some_and(|ticks| {
        ui.add(Slider::new(&mut tick, ticks).clamping(egui::SliderClamping::Edits).text("tick")).changed()
    }) {
        inputs.push(Input::Scrub(tick));
    }
}

fn counts(ui: &mut Ui, viewer: &Viewer<impl Game>) {
    let (world, stats) = (viewer.world(), viewer.world().stats());
    let particles: u32 = world.particle_sets().filter_map(|set| world.particles(set).ok()).map(|set| set.count()).sum();
    ui.label(format!("{} bodies, {} awake", world.body_count(), stats.awake_bodies));
    ui.label(format!("{} pairs, {} contacts", stats.pairs, stats.contacts));
    ui.label(format!("{} joints, {particles} particles", stats.joints));
    ui.label(format!("{} dispatches, {:.1} MB", stats.dispatches, stats.gpu_bytes as f64 / 1e6));
}

fn layers(ui: &mut Ui, viewer: &Viewer<impl Game>, inputs: &mut Vec<Input>) {
    let view = viewer.view;
    egui::Grid::new("layers").show(ui, |ui| {
        for (place, (name, layer)) in Layers::named().enumerate() {
            let mut is_on = view.layers.contains(layer);
            inputs.extend(
                ui.checkbox(&mut is_on, name.replace('_', " "))
                    .changed()
                    .then(|| Input::Layers(view.layers.with(layer, is_on))),
            );
            if place % 2 == 1 {
                ui.end_row();
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        let chosen = Tint::named()
            .filter(|&(name, tint)| ui.selectable_label(tint == view.tint, name.replace('_', " ")).clicked());
        inputs.extend(chosen.map(|(_, tint)| Input::Tint(tint)));
    });
}
