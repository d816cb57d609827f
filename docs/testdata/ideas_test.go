package page

import "testing"

func TestOnlyTheRatThatWasNotPoisonedSurvives(t *testing.T) {
	n, err := survivors()
	ok(t, err)
	equal(t, "rats", n, 1)
}
