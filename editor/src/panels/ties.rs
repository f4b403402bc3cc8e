//! The inspector's rows for an agent's links and timers.

use eframe::egui::Ui;
use faunarium::model::ClassTool;
use faunarium::yaml::flow;
use faunarium::{Command, text};

use crate::context::{AgentDetails, Change, LinkDetails, PanelContext};
use crate::widgets::{Constraints, Control, Icon, hint, labelled, row, section, value_editor};

const REMOVE: Control = Control::new("Remove", Icon::Close).small();
/// Links with fields take several rows each.
const MOST_WITH_FIELDS: usize = 20;

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    if !agent.timers.is_empty() {
        section(ui, "Timers");
    }
    for (place, (time, method)) in agent.timers.iter().enumerate() {
        ui.push_id(place, |ui| show_timer(ui, context, agent.id, *time, method));
    }

    let mut shown = 0;
    for links in agent.links.chunk_by(|a, b| a.network == b.network) {
        let network = &context.view.model.networks[links[0].network];
        section(ui, &network.label);
        if network.fields.is_empty() {
            ui.horizontal_wrapped(|ui| {
                links.iter().for_each(|link| show_other_end(ui, context, agent.id, link))
            });
            shown += links.len();
            continue;
        }
        for link in links.iter().take(MOST_WITH_FIELDS) {
            ui.push_id((link.network, link.ends), |ui| show_link(ui, context, agent.id, link));
            shown += 1;
        }
    }
    if agent.link_count > shown {
        hint(ui, &format!("It has {} in all.", text::counted(agent.link_count as u64, "link")));
    }
}

fn show_timer(ui: &mut Ui, context: &mut PanelContext<'_>, id: u64, time: f64, method: &str) {
    row(ui, method, None, |ui| {
        ui.label(format!("at time {}", text::rounded(time)));
        if !context.state.is_for_class && labelled(REMOVE.button(ui), &format!("Cancel {method}")).clicked() {
            let code = format!("world.agents():where('id', '==', {id}):random():cancel({method:?})");
            context.edit(format!("Cancel {method}"), Change::World(vec![Command::Lua { code }]));
        }
    });
}

fn show_other_end(ui: &mut Ui, context: &mut PanelContext<'_>, own: u64, link: &LinkDetails) {
    let [from, to] = link.ends;
    let (other, way) = if from == own { (to, "to ") } else { (from, "from ") };
    let way = if context.view.model.networks[link.network].is_directed { way } else { "" };
    if ui.link(format!("{way}#{other}")).clicked() {
        context.state.select(vec![other]);
    }
}

fn show_link(ui: &mut Ui, context: &mut PanelContext<'_>, own: u64, link: &LinkDetails) {
    let (declared, [from, to]) = (&context.view.model.networks[link.network], link.ends);
    let network = || declared.name.clone();
    let may_edit = context.allows(ClassTool::Link);
    ui.horizontal(|ui| {
        show_other_end(ui, context, own, link);
        if may_edit && labelled(REMOVE.button(ui), &format!("Unlink #{from} and #{to}")).clicked() {
            context.edit("Unlink", Change::World(vec![Command::Unlink { network: network(), from, to }]));
        }
    });
    for (field, value) in declared.fields.iter().zip(&link.values) {
        let editor =
            |ui: &mut Ui| value_editor(ui, &field.name, value, Constraints::NONE, context.is_caught_up);
        if let Some(edited) = ui.add_enabled_ui(may_edit, |ui| row(ui, &field.label, None, editor)).inner {
            let command = Command::EditLink {
                network: network(),
                from,
                to,
                field: field.name.clone(),
                value: flow(&edited),
            };
            context.edit(format!("Set {}", field.name), Change::World(vec![command]));
        }
    }
}
