package copilotcli

import (
	"context"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// onePassSize is the size up to which a log's turns wait in memory for their usage. A larger log is
// read twice, first for the ledger alone, so that each turn can be sent as soon as it ends.
const onePassSize = 8 << 20

// Read implements sources.Source.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	return read(ctx, openFolder(log.Path), log.Path, keep, sink, onePassSize)
}

func read(ctx context.Context, beside *folder, path string, keep sources.Keep, sink sources.Sink, onePassSize int64) error {
	file, err := logfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	var usage ledger
	talk := newConversation(beside, keep, file.Modified())
	send := func(turns []*turn) error {
		for _, t := range turns {
			usage.bill(t)
			if err := sink.Turn(talk.sessionID(), talk.finish(t)); err != nil {
				return err
			}
		}
		return nil
	}

	if file.Size() <= onePassSize {
		err = stream(ctx, file, keep, sink.Damaged, func(e *event) error {
			usage.add(e)
			talk.add(e)
			return nil
		})
		usage.close()
	} else {
		err = stream(ctx, file, keep, nil, func(e *event) error {
			usage.add(e)
			return nil
		})
		if err != nil {
			return err
		}
		usage.close()
		err = stream(ctx, file, keep, sink.Damaged, func(e *event) error {
			talk.add(e)
			return send(talk.takeEnded())
		})
	}
	if err != nil || !talk.prompted {
		return err
	}
	if err := send(talk.takeRest()); err != nil {
		return err
	}
	return sink.Session(talk.session(), chroniclev1.Fidelity_FIDELITY_LOG)
}
