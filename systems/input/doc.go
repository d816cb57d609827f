// Package input maps a game's actions to keys, mouse buttons, standard gamepads and
// touch buttons, for several local players. Devices are read once a frame, and each
// tick takes one [components.Input] for each player, so that no press is lost or
// seen twice at any frame rate. Simulation code needs only package components.
//
// By task:
//
//   - Declare the actions: [Config], [New].
//   - Each frame: [Controls.Update], and [Controls.Draw] for touch buttons.
//   - Each tick: [Controls.System], or [Controls.Take] to record or send the values.
//   - Let players rebind: [Controls.Capture], [Controls.Bind], [Controls.Bound].
//   - Keep their bindings: [Controls.Save], [Controls.Load].
//   - Stand in for the devices, or add to them: [Devices], [Controls.Feed].
//
// Use a Controls from the game's goroutine only.
package input
