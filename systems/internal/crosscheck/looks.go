package main

import (
	"fmt"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

var clipNames = []string{"loop", "once", "twice"}

func addAnimation(w *ecs.World, s *ecs.Schedule, d dice) {
	clips := make([]components.Clip, len(clipNames))
	for i, name := range clipNames {
		clips[i] = components.Clip{Name: name, Repeat: i}
		for frame := range uint16(5) {
			clips[i].Frames = append(clips[i].Frames, components.ClipFrame{Frame: frame, Seconds: float32(d.IntN(200)) / 1000})
		}
	}
	system, animations := systems.NewAnimation(w, clips...), ecs.NewQuery1[components.Animation](w)
	s.Add("rates and clips", ecs.SystemFunc(func(t ecs.Tick) {
		for e, row := range animations.All() {
			if uint64(e.Index()%50) == t.N {
				row.Get().Rate = d.in(-90, 90)
			} else if row.Get().Clip != 0 && d.IntN(40) == 0 {
				system.Play(e, clipNames[d.IntN(len(clipNames))])
			}
		}
	}))
	s.Add("animation", system)
	s.Add("animations ended", keepEvents[systems.AnimationEnded](w))
}

// addCameras keeps the cameras' numbers, since a checksum leaves a Camera out.
func addCameras(w *ecs.World, s *ecs.Schedule, d dice) {
	cameras := make([]components.Camera, 8)
	for i := range cameras {
		f := systems.NewCameraFollow(w, &cameras[i])
		if i > 0 {
			f.Ease, f.DeadWidth, f.DeadHeight = d.in(0, 0.3), d.in(0, 40), d.in(0, 40)
		}
		if i > 3 {
			f.MinZoom, f.MaxZoom, f.Margin, f.WholeZoom = d.in(0, 1), d.in(1, 5), d.in(0, 30), i%2 == 0
		}
		s.Add(fmt.Sprint("camera follow ", i), f)
	}
	s.Add("cameras", keep(w, func() (views [][3]float32) {
		for i := range cameras {
			c := &cameras[i]
			if views = append(views, [3]float32{c.X, c.Y, c.Zoom}); d.IntN(20) == 0 {
				c.Shake(d.in(0, 20), d.in(0, 1))
			}
		}
		return views
	}))
}

// cell is what a tile layer says of a point.
type cell struct {
	Index   int
	Inside  bool
	Centre  components.Position
	Outline components.Polygon
}

func (d dice) cells() (cells []cell) {
	for layout := components.Orthogonal; layout <= components.StaggerEvenColumns; layout++ {
		l := components.TileLayer{Columns: 9, Cells: make([]components.Cell, 77), CellWidth: d.in(20, 70), CellHeight: d.in(20, 70), Layout: layout, Side: d.in(-9, 30)}
		corner := components.Position{X: d.in(-50, 50), Y: d.in(-50, 50)}
		index, inside := l.CellAt(corner, d.position())
		cells = append(cells, cell{index, inside, l.CellCentre(corner, index), l.CellOutline()})
	}
	return cells
}
