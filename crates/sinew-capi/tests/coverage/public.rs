//! What a crate's source declares. Functions that a macro writes are not seen.

use syn::{ImplItem, Item, ItemImpl, TraitItem, Type, Visibility};

use crate::Names;

fn items(sources: &[String]) -> Vec<Item> {
    sources.iter().flat_map(|text| flatten(syn::parse_file(text).unwrap().items)).collect()
}

fn flatten(items: Vec<Item>) -> Vec<Item> {
    let open = |item| match item {
        Item::Mod(syn::ItemMod { content: Some((_, inner)), .. }) => flatten(inner),
        other => vec![other],
    };
    items.into_iter().flat_map(open).collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().unwrap().ident.to_string()
}

fn methods(block: &ItemImpl) -> impl Iterator<Item = &syn::ImplItemFn> {
    block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) => Some(method),
        _ => None,
    })
}

/// Each `pub` function, and each of a `pub` type or trait as `Type::function`. A type counts as `pub` in a file
/// that has no private type of its name.
pub fn functions(sources: &[String]) -> Names {
    let public_types = types(&items(sources), true);
    let mut names = Names::new();
    for file in sources.chunks(1).map(items) {
        let private_types = types(&file, false);
        let is_seen = |name: &str| public_types.contains(name) && !private_types.contains(name);
        names.extend(file.iter().flat_map(|item| functions_of(item, is_seen)));
    }
    names
}

fn types(items: &[Item], public: bool) -> Names {
    let name = |item: &Item| match item {
        Item::Struct(syn::ItemStruct { vis, ident, .. })
        | Item::Enum(syn::ItemEnum { vis, ident, .. }) => {
            (is_public(vis) == public).then(|| ident.to_string())
        }
        _ => None,
    };
    items.iter().filter_map(name).collect()
}

fn functions_of(item: &Item, is_seen: impl Fn(&str) -> bool) -> Vec<String> {
    match item {
        Item::Fn(function) if is_public(&function.vis) => vec![function.sig.ident.to_string()],
        Item::Trait(declared) if is_public(&declared.vis) => {
            let name = |item: &TraitItem| match item {
                TraitItem::Fn(method) => Some(format!("{}::{}", declared.ident, method.sig.ident)),
                _ => None,
            };
            declared.items.iter().filter_map(name).collect()
        }
        Item::Impl(block) => {
            let Type::Path(owner) = &*block.self_ty else { return Vec::new() };
            let owner = last_name(&owner.path);
            let public = methods(block).filter(|method| is_public(&method.vis) && is_seen(&owner));
            public.map(|method| format!("{owner}::{}", method.sig.ident)).collect()
        }
        _ => Vec::new(),
    }
}

/// Each method of a trait that is implemented, as `Trait::method`.
pub fn implemented(sources: &[String]) -> Names {
    let mut names = Names::new();
    for item in items(sources) {
        if let Item::Impl(block) = &item
            && let Some((_, path, _)) = &block.trait_
        {
            names.extend(
                methods(block).map(|method| format!("{}::{}", last_name(path), method.sig.ident)),
            );
        }
    }
    names
}
