//! Changing clips with fades, a queue, and events.

use sinew::player::EventKind;
use sinew::{Buffers, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset(); // or `Asset::load("hero.sinew")?`
    let idle = hero.clip("Idle")?;
    let walk = hero.clip("Walk")?;
    let walk =
        walk.with_marker("left foot", 0.0)?.with_marker("right foot", walk.duration() / 2.0)?;
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);

    for tick in 0..300 {
        if tick < 150 {
            player.change(if tick < 30 { &idle } else { &walk }, Play::looping().fade(0.2))?;
        } else if tick == 150 {
            player.play("Attack", Play::once())?;
            player.queue(&idle, Play::looping())?;
        }
        player.update(1.0 / 60.0)?;
        for event in player.events() {
            match event.kind() {
                EventKind::Marker(name) if event.weight() >= 0.5 => println!("{tick:3}: {name}"),
                EventKind::Marker(_) => {}
                kind => println!("{tick:3}: {kind:?} {}", event.clip().name()),
            }
        }
        let _for_the_shader = player.evaluate(&mut buffers).palette();
    }
    Ok(())
}
