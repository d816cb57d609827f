package inspect_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
)

func Example() {
	w := ecs.NewWorld()
	w.Spawn(ecs.Value(Health{Points: 10}))
	schedule := ecs.NewSchedule(w, time.Second/60)

	in := inspect.New(w, schedule)
	mux := http.NewServeMux()
	mux.Handle("/debug/ecs/", in)
	server := httptest.NewServer(mux) // a game would call http.ListenAndServe
	defer server.Close()

	// This goroutine stands in for a browser.
	quit := make(chan struct{})
	go func() {
		defer close(quit)
		response, err := http.Get(server.URL + "/debug/ecs/api/entities?component=Health")
		if err != nil {
			log.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		if _, err := io.Copy(os.Stdout, response.Body); err != nil {
			fmt.Println(err)
		}
	}()

	// The game's loop.
	for clock := time.Tick(schedule.Step()); ; {
		select {
		case <-quit:
			return
		case <-clock:
			if in.Poll() {
				schedule.Tick()
			}
		}
	}
	// Output: {"total":1,"entities":[{"id":"1v1","pool":"","enabled":true,"components":["Health"]}]}
}
