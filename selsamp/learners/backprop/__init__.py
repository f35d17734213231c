"""Example-by-example backpropagation, compiled, for 8 or 16 networks at a time.

A rule that updates the weights after every example cannot be batched over examples, but it can be
batched over networks. `lanes` is a number type that holds one value for each of those networks,
`network` is ordinary backpropagation written in that type, `epochs` is the paper's loop, and
`training` gives out the lanes.
"""
