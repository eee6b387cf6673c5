package cpu

import (
	"math"

	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
)

// kernelValues sets out[r*stride+c] to the kernel value of a's row r and b's row c.
// It may also write the rest of their last panels.
func (p *packer[T]) kernelValues(a *block[T], b *strip[T], out []T, stride int) {
	f := p.rows.Kernel
	finish, degree := p.Power, 1
	switch f.Kind {
	case kernel.RBF:
		finish = p.Exp2
	case kernel.Poly:
		degree = f.Degree
	}
	gathered := p.format.Layout == operand.Sparse && p.format.Precision != operand.Direct
	if gathered {
		p.sparseDots(a, b, out, stride)
	}
	for first := 0; first < len(a.rows); first += p.Rows {
		end, out := min(first+p.Rows, len(a.rows)), out[first*stride:]
		if !gathered {
			p.dots(a, first, end, b, out, stride)
		}
		finish(out, stride, len(b.scales), a.terms[first:end], b.scales, b.offsets, degree)
		if f.Kind == kernel.Sigmoid {
			for r := range end - first {
				for c, t := range out[r*stride:][:len(b.rows)] {
					out[r*stride+c] = T(math.Tanh(float64(t)))
				}
			}
		}
	}
}

// dots multiplies one panel of a, its rows from first to end, by b.
func (p *packer[T]) dots(a *block[T], first, end int, b *strip[T], out []T, stride int) {
	if p.format.Layout == operand.Dense {
		p.denseDots(a, first, b, out, stride)
		return
	}
	for r := first; r < end; r++ {
		out := out[(r-first)*stride:][:len(b.scales)]
		clear(out)
		for c, row := range b.rows {
			if p.format.Layout == operand.Sparse {
				out[c] = -sparseDistance(a.row(r), b.row(c))
			} else {
				out[c] = T(p.rows.TableRow(int(a.rows[r]))[row])
			}
		}
	}
}
