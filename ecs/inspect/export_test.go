package inspect

import "time"

const WalkBudget, Patience = walkBudget, patience

// SetPatience must come before the first request.
func (in *Inspector) SetPatience(d time.Duration) { in.patience = d }
