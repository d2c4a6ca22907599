package sync

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// carry reads a copy from one store and returns the upload that puts it in another, with its turns
// from the offset on, or only the wanted ones. All but the last page of those are staged there
// first, after a call of beforeStaging. It also returns how many turns that comes to.
func carry(ctx context.Context, from, to grpc.ClientConnInterface, key *chroniclev1.CopyKey, offset int32, wanted map[uint64]bool, beforeStaging func() error) (*chroniclev1.Upload, int, error) {
	for turns := 0; ; {
		page, err := chroniclev1.NewSearchServiceClient(from).GetCopy(ctx, &chroniclev1.GetCopyRequest{Key: key, Offset: offset})
		if err != nil {
			return nil, turns, err
		}
		offset += int32(len(page.GetTurns()))
		last := len(page.GetTurns()) == 0 || int(offset) >= len(page.GetCopy().GetTurnHashes())
		upload := &chroniclev1.Upload{Copy: page.GetCopy(), Turns: slices.DeleteFunc(page.GetTurns(), func(turn *chroniclev1.Turn) bool {
			return wanted != nil && !wanted[turn.GetHash()]
		})}
		if turns += len(upload.GetTurns()); last {
			return upload, turns, nil
		} else if len(upload.GetTurns()) == 0 {
			continue
		}
		if beforeStaging != nil {
			if err := beforeStaging(); err != nil {
				return nil, turns, err
			}
		}
		// A refusal of this part is given again for the whole.
		upload.Staged, upload.Copy.TurnHashes = true, nil
		if _, err := send(ctx, to, true, upload); err != nil {
			return nil, turns, err
		}
	}
}

func send(ctx context.Context, to grpc.ClientConnInterface, more bool, uploads ...*chroniclev1.Upload) ([]*chroniclev1.UploadResult, error) {
	reply, err := chroniclev1.NewIngestServiceClient(to).UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: uploads, More: more})
	if err == nil && len(reply.GetResults()) != len(uploads) {
		err = fmt.Errorf("the server answered for %d of %d uploads", len(reply.GetResults()), len(uploads))
	}
	return reply.GetResults(), err
}
