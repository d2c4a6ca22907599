package store

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// combinedMachine is the machine of a copy that stands for several. No machine uploads under that name,
// so none takes another's turns for ones that it has rewound.
const combinedMachine = "combined"

// makeRoom returns copies to which one can be added. A container that is new on every run is a new machine
// every time, so at the limit the two oldest copies of one source become one. It reports false if no two can.
func (l *layout) makeRoom(ctx context.Context, copies []*storagev1.StoredCopy) ([]*storagev1.StoredCopy, bool, error) {
	if len(copies) < limits.SessionCopies {
		return copies, true, nil
	}
	bySource := map[string][]*storagev1.StoredCopy{}
	var crowd []*storagev1.StoredCopy
	for _, stored := range copies {
		source := stored.GetCopy().GetSource()
		if bySource[source] = append(bySource[source], stored); len(bySource[source]) > len(crowd) {
			crowd = bySource[source]
		}
	}
	if len(crowd) < 2 {
		return nil, false, nil
	}
	slices.SortStableFunc(crowd, func(a, b *storagev1.StoredCopy) int {
		if a.GetCopy().GetMachine() == combinedMachine {
			return -1
		} else if b.GetCopy().GetMachine() == combinedMachine {
			return 1
		}
		return a.GetCopy().GetSession().GetEndTime().AsTime().Compare(b.GetCopy().GetSession().GetEndTime().AsTime())
	})
	oldest, next := proto.CloneOf(crowd[0].GetCopy()), crowd[1].GetCopy()
	if oldest.GetMachine() != combinedMachine {
		oldest.Machine, oldest.Log = combinedMachine, ""
	}
	outlines, err := l.differing(ctx, oldest, next)
	if err != nil {
		return nil, false, err
	}
	combined := merge.Combine(oldest, next, outlines)
	rest := slices.DeleteFunc(slices.Clone(copies), func(c *storagev1.StoredCopy) bool { return c == crowd[0] || c == crowd[1] })
	return append(rest, l.withDigest(combined)), len(combined.GetTurnHashes()) <= limits.SessionTurns, nil
}
