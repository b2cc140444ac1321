/// @func SINEW_Crowd()
/// @desc Updates many players and controllers, of any models, in one call to the library. A pose is read into GML only
/// when it is asked for, so a character that is not drawn costs little.
function SINEW_Crowd() constructor
{
	// For each member a record of two doubles, and then all their poses.
	__buffer = buffer_create(1, buffer_grow, 1);
	__members = [];

	/// @func update(_characters, _deltaTime)
	/// @param {Array<Struct.SINEW_Character>} _characters The list may change from one update to the next.
	/// @param {Real} _deltaTime In microseconds.
	static update = function (_characters, _deltaTime)
	{
		var _members = [];
		for (var _index = 0; _index < array_length(_characters); ++_index)
		{
			if (_characters[_index].Model.IsLoaded)
			{
				array_push(_members, _characters[_index]);
			}
		}
		__let_go(_members);
		__members = _members;
		__run(_members, _deltaTime);
		var _pending = [];
		for (var _slot = 0; _slot < array_length(_members); ++_slot)
		{
			var _member = _members[_slot];
			var _events = buffer_peek(__buffer, _slot * 16, buffer_f64);
			_member.__set_time(buffer_peek(__buffer, _slot * 16 + 8, buffer_f64));
			if (_events > 0)
			{
				array_push(_pending, _member, _member.__read_events(_events));
			}
		}
		for (var _first = 0; _first < array_length(_pending); _first += 2)
		{
			_pending[_first].__fire_all(_pending[_first + 1]);
		}
		return self;
	};

	/// A member that leaves its place reads its pose before that is overwritten.
	static __let_go = function (_staying)
	{
		for (var _index = 0; _index < array_length(__members); ++_index)
		{
			var _member = __members[_index];
			var _stays = _index < array_length(_staying) && _staying[_index] == _member;
			if (!_stays && _member.__poseBuffer == __buffer)
			{
				_member.get_transform();
			}
		}
	};

	static __run = function (_members, _deltaTime)
	{
		var _count = array_length(_members);
		var _size = _count * 16;
		var _offsets = array_create(_count, 0);
		buffer_seek(__buffer, buffer_seek_start, 0);
		for (var _index = 0; _index < _count; ++_index)
		{
			var _member = _members[_index];
			var _seconds = _member.__before_update(_deltaTime);
			buffer_write(__buffer, buffer_f64, _member.__handle.Number);
			buffer_write(__buffer, buffer_f64, _seconds);
			_offsets[@ _index] = _size;
			_size += _member.__rig.Floats * 4;
		}
		if (buffer_get_size(__buffer) < _size)
		{
			buffer_resize(__buffer, _size);
		}
		__sinew_check(sinew_native_crowd_update(_count, buffer_get_address(__buffer), buffer_get_size(__buffer)));
		for (var _slot = 0; _slot < _count; ++_slot)
		{
			_members[_slot].__poseBuffer = __buffer;
			_members[_slot].__poseOffset = _offsets[_slot];
		}
	};

	/// @func destroy()
	/// @desc Frees its buffer. Its members go on by themselves.
	static destroy = function ()
	{
		__let_go([]);
		__members = [];
		buffer_delete(__buffer);
		return undefined;
	};
}
