// What `std::map`, `std::set`, `std::list` and the unordered containers leave to the compiled C++ library.
#pragma once

#include "host_c_library.h"

namespace __warplens::library {
// Hash tables

inline size_t prime_from(size_t least) {
  size_t number = least < 2 ? 2 : least;
  for (size_t divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0) number++, divisor = 1;
  return number;
}

// FNV-1a
inline size_t hash_of(const Byte *bytes, size_t count) {
  size_t hash = 0xcbf29ce484222325;
  while (count--) hash = (hash ^ *bytes++) * 0x100000001b3;
  return hash;
}

// libc++ has its trees and lists in its headers, and the page has the rest of it.
#ifdef __GLIBCXX__
WARPLENS_DEFINE(size_t, hash_bytes, (const Byte *bytes, size_t count, size_t), "_ZSt11_Hash_bytesPKvmm") { return hash_of(bytes, count); }

struct Growth {
  float most_load;
  // The most elements that the buckets are for.
  size_t room;
};
struct Regrowth {
  bool is_needed;
  size_t buckets;
};

WARPLENS_DEFINE(size_t, next_buckets, (Growth *growth, size_t least), "_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm") {
  size_t buckets = least ? prime_from(least) : 1;
  return growth->room = size_t(buckets * growth->most_load), buckets;
}
WARPLENS_DEFINE(Regrowth, regrowth, (Growth *growth, size_t buckets, size_t elements, size_t added),
                "_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm") {
  size_t needed = size_t(__builtin_ceil((elements + added) / double(growth->most_load)));
  if (needed <= buckets) return {false, 0};
  return {true, next_buckets(growth, needed > 2 * buckets ? needed : 2 * buckets)};
}

// Lists. Each is a ring, with one link that stands for its end.

struct Link {
  Link *next, *previous;
};

inline void join(Link *first, Link *second) { first->next = second, second->previous = first; }

WARPLENS_DEFINE(void, link_before, (Link *link, Link *place), "_ZNSt8__detail15_List_node_base7_M_hookEPS0_") {
  join(place->previous, link), join(link, place);
}
WARPLENS_DEFINE(void, unlink, (Link *link), "_ZNSt8__detail15_List_node_base9_M_unhookEv") { join(link->previous, link->next); }
WARPLENS_DEFINE(void, move_before, (Link *place, Link *first, Link *end), "_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_") {
  if (first == end || place == end) return;
  Link *last = end->previous;
  join(first->previous, end), join(place->previous, first), join(last, place);
}
WARPLENS_DEFINE(void, reverse_ring, (Link *end), "_ZNSt8__detail15_List_node_base10_M_reverseEv") {
  Link *link = end;
  do *link = {link->previous, link->next};
  while ((link = link->previous) != end);
}
WARPLENS_DEFINE(void, swap_rings, (Link *one, Link *other), "_ZNSt8__detail15_List_node_base4swapERS0_S1_") {
  Link spare = {&spare, &spare};
  move_before(&spare, one->next, one), move_before(one, other->next, other), move_before(other, spare.next, &spare);
}

// Trees. The library's headers only copy a node's colour, so that holds the height of an AVL tree, which takes less code.
// The head stands for the end. It has the height 0, the root as its parent, and the first and the last node as its children.

struct Node {
  int height;
  Node *parent, *children[2];
};

inline int height_of(Node *node) { return node ? node->height : 0; }
inline void measure(Node *node) { node->height = 1 + max(height_of(node->children[0]), height_of(node->children[1])); }

inline Node *neighbour(Node *node, bool side) {
  if (!node->height) return node->children[!side];
  if (Node *below = node->children[side]) {
    while (below->children[!side]) below = below->children[!side];
    return below;
  }
  while (node->parent->height && node->parent->children[side] == node) node = node->parent;
  return node->parent;
}

inline void adopt(Node *parent, bool side, Node *child) {
  if ((parent->children[side] = child)) child->parent = parent;
}

inline void replace(Node *old, Node *node) {
  Node *parent = old->parent;
  if (parent->height) adopt(parent, parent->children[1] == old, node);
  else if ((parent->parent = node)) node->parent = parent;
}

// The child on that side takes the node's place.
inline void rotate(Node *node, bool side) {
  Node *child = node->children[side];
  replace(node, child), adopt(node, side, child->children[!side]), adopt(child, !side, node);
  measure(node), measure(child);
}

inline void balance_upwards(Node *node) {
  for (; node->height; node = node->parent) {
    measure(node);
    bool side = height_of(node->children[1]) > height_of(node->children[0]);
    Node *taller = node->children[side];
    if (height_of(taller) < height_of(node->children[!side]) + 2) continue;
    if (height_of(taller->children[!side]) > height_of(taller->children[side])) rotate(taller, !side);
    rotate(node, side);
  }
}

WARPLENS_DEFINE(Node *, next_node, (Node *node), "_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base") { return neighbour(node, 1); }
WARPLENS_DEFINE(Node *, next_constant, (Node *node), "_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base") { return neighbour(node, 1); }
WARPLENS_DEFINE(Node *, last_node, (Node *node), "_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base") { return neighbour(node, 0); }
WARPLENS_DEFINE(Node *, last_constant, (Node *node), "_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base") { return neighbour(node, 0); }

WARPLENS_DEFINE(void, insert_node, (bool is_left, Node *node, Node *parent, Node *head),
                "_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_") {
  *node = {1, parent, {}};
  if (parent == head) return void(*head = {0, node, {node, node}});
  parent->children[!is_left] = node;
  if (head->children[!is_left] == parent) head->children[!is_left] = node;
  balance_upwards(parent);
}

WARPLENS_DEFINE(Node *, erase_node, (Node *node, Node *head), "_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_") {
  for (int side = 0; side < 2; side++)
    if (head->children[side] == node) head->children[side] = neighbour(node, !side);
  // It sinks until one child can take its place.
  while (node->children[0] && node->children[1]) rotate(node, node->children[1]->height > node->children[0]->height);
  replace(node, node->children[!node->children[0]]);
  balance_upwards(node->parent);
  return node;
}
#endif
}
