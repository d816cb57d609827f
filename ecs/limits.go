package ecs

// The limits of one world, beside [pools.MaxSize] entities and [pools.MaxBytes]
// for one column. A call that returns an error reports a limit that way, a
// pool's spawn returns false, and any other call panics.
const (
	// MaxComponentTypes is Arche's 240, less the column of row owners.
	MaxComponentTypes = 239
	// MaxResourceTypes is Arche's limit.
	MaxResourceTypes = 256
	// MaxArchetypes is the most distinct sets of component types.
	MaxArchetypes = 1 << 15
	// MaxPools is the most entity pools.
	MaxPools = 1<<16 - 1
	// MaxSaveSize is the largest save, in bytes.
	MaxSaveSize = 1 << 30
)

// idleAllowance is the most bytes that a save can reserve on its own word.
const idleAllowance = 64 << 20

// must turns the error of a limit into a panic, for calls that return none.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err.Error())
	}
	return v
}
