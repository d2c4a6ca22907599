package embedding

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/services/search/internal/model/bert"
)

// miniLM is the built-in model. It is published under the Apache License 2.0.
var miniLM = release{
	repository: "sentence-transformers/all-MiniLM-L6-v2", revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	files: []file{
		{bert.WeightsFile, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		{bert.VocabularyFile, 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
	},
}

var miniLMShape = bert.Shape{Layers: 6, Heads: 12, Width: 384, Inner: 1536, Positions: 512}

// maxTokens is how much of a text is read: about 70 words. The time to embed grows with it.
const maxTokens = 96

type builtIn struct {
	// inUse keeps the weights mapped while they are being read.
	inUse   sync.RWMutex
	encoder *bert.Model
}

func openBuiltIn(ctx context.Context, settings config.Embedding, progress Progress) (Model, error) {
	folder, err := miniLM.obtain(ctx, settings, progress)
	if err != nil {
		return nil, err
	}
	encoder, err := bert.Open(folder, miniLMShape)
	if err != nil {
		return nil, err
	}
	return &builtIn{encoder: encoder}, nil
}

func (*builtIn) Name() string { return miniLM.name() }

func (*builtIn) Floor([]float32) float32 { return 0 }

func (m *builtIn) Embed(ctx context.Context, texts []string, cores int) ([][]float32, error) {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.encoder == nil {
		return nil, errors.New("the model is closed")
	}
	vectors := make([][]float32, len(texts))
	var group errgroup.Group
	group.SetLimit(cores)
	for i, text := range texts {
		group.Go(func() error {
			if ctx.Err() == nil {
				vectors[i] = m.encoder.Embed(text, maxTokens)
			}
			return ctx.Err()
		})
	}
	return vectors, group.Wait()
}

func (m *builtIn) Close() error {
	m.inUse.Lock()
	defer m.inUse.Unlock()
	encoder := m.encoder
	if m.encoder = nil; encoder == nil {
		return nil
	}
	return encoder.Close()
}
