package components

import "github.com/respawn-ecs/respawn/ecs"

// Character makes a [Solid] with [Gravity] move as the hero of a platformer does. On
// slopes of up to 50 degrees it stands, lands and jumps without sliding, keeps its
// horizontal speed, and stays on the ground going down and over crests. Anything
// steeper is a wall to it. It rides what it stands on.
//
// On the ground its Velocity.Y is 0, and a negative one is a jump. It slides down what is too
// steep. A ceiling, flat or sloped, ends its rise and does not throw it sideways. Joins
// between cells or fixed solids do not catch it. It pushes a solid that is not fixed, however
// low, and does not step onto it. A floor, or a step that it can walk up, is not its Left or
// Right.
type Character struct {
	_ struct{}
	// StepUp is the highest step that it walks up, or down without leaving the ground.
	StepUp float32
	// While DropThrough is set, what is one-way does not stop it.
	DropThrough bool
	// Left, Right and Ceiling are what it touched at the end of the last update, or
	// zero, like Gravity.Ground.
	Left, Right, Ceiling ecs.Entity
}
