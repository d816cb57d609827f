package prefabs

// ReadWithin is Read with a lower limit on memory.
var ReadWithin = read

// Period is the time between two looks at a watched file.
const Period = period

// Pending reports whether the next Poll has something to say.
func (f *Watcher) Pending() bool { return f.pending.Load() != nil }
